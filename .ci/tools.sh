# What the scripts in this folder share. They source it from the top of the project.

PATH=$PATH:/usr/local/go/bin

step() {
  printf '\n== %s\n' "$*"
  "$@"
}

# need_packages PROGRAM[:PACKAGE]... installs Debian's packages of the programs that are missing.
need_packages() {
  local missing=() each
  for each in "$@"; do
    command -v "${each%:*}" >/dev/null || missing+=("${each#*:}")
  done
  if ((${#missing[@]})); then
    step apt-get update -qq
    DEBIAN_FRONTEND=noninteractive step apt-get install -y -qq --no-install-recommends libc6-dev "${missing[@]}"
  fi
}

# need_go_tool PACKAGE VERSION puts a tool on the PATH. It gets a folder of its own, so that it neither enters go.mod
# nor replaces another version.
need_go_tool() {
  local folder
  folder=$(go env GOPATH | cut -d: -f1)/rocaudit-tools/${1##*/}-$2
  if [[ ! -x $folder/${1##*/} ]]; then
    GOBIN=$folder step go install "$1@$2"
  fi
  PATH=$folder:$PATH
}
