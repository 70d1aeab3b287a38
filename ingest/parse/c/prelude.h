/* What gcc and the system's headers would declare for x86-64 Linux, as far as public headers tend to need it.
   A type that is neither here nor in the library's own headers gets a stand-in of unknown size. */
#define __linux__ 1
#define __linux 1
#define __unix__ 1
#define __x86_64__ 1
#define __amd64__ 1
#define __LP64__ 1
#define _LP64 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_LONG__ 8
#define __extension__
#define __builtin_choose_expr(test, yes, no) ((test) ? (yes) : (no))
#define __has_attribute(name) 0
#define __has_c_attribute(name) 0
#define __has_cpp_attribute(name) 0
#define __has_include(name) 0

/* What ROCm's build files pass to everyone who uses its libraries. */
#define __HIP_PLATFORM_AMD__ 1
#define __HIP_PLATFORM_HCC__ 1
#define LITTLEENDIAN_CPU 1

#define NULL ((void*)0)
#define true 1
#define false 0
#define alignas _Alignas
#define alignof _Alignof
#define static_assert _Static_assert
#define offsetof(type, member) ((size_t)&((type*)0)->member)
#define CHAR_BIT 8
#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX 9223372036854775807L
#define INT8_MIN (-128)
#define INT16_MIN (-32768)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define NAME_MAX 255
#define PATH_MAX 4096
#define __user

typedef unsigned long size_t, uintptr_t, uintmax_t, uint64_t, pthread_t, dev_t;
typedef long ptrdiff_t, ssize_t, intptr_t, intmax_t, int64_t, off_t, time_t;
typedef int wchar_t, int32_t, pid_t, __s32;
typedef unsigned int uint32_t, uint, uid_t, gid_t, mode_t, __u32;
typedef short int16_t, __s16;
typedef unsigned short uint16_t, __u16;
typedef signed char int8_t, __s8;
typedef unsigned char uint8_t, __u8;
typedef long long __s64;
typedef unsigned long long __u64;
typedef _Bool bool;
typedef struct _IO_FILE FILE;
struct timespec { long tv_sec, tv_nsec; };
struct timeval { long tv_sec, tv_usec; };
