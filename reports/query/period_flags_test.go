package query

import (
	"strings"
	"testing"
	"time"
)

func TestPeriodsAsPeopleTypeThem(t *testing.T) {
	for _, test := range []struct {
		filter Filter
		want   string
	}{
		{Filter{Month: "2024-02"}, "2024-02-01 to 2024-02-29"},
		{Filter{Month: " july 2024"}, "2024-07-01 to 2024-07-31"},
		{Filter{Quarter: "2024-Q4", Timezone: "Asia/Tokyo"}, "2024-10-01 to 2024-12-31"},
		{Filter{Quarter: "q1 2025"}, "2025-01-01 to 2025-03-31"},
		{Filter{Since: "2024-07"}, "since 2024-07-01"},
		{Filter{Until: "2024-07"}, "until 2024-07-31"},
		{Filter{Since: "2023", Until: "2024Q2"}, "2023-01-01 to 2024-06-30"},
		{Filter{Since: "2024-W37", Until: "2024-W38"}, "2024-09-09 to 2024-09-22"},
		{Filter{Week: "last"}, "2024-W21 (2024-05-20 to 2024-05-26)"},
		{Filter{Week: "This week"}, "2024-W22"},
		{Filter{Month: "last"}, "2024-04-01 to 2024-04-30"},
		{Filter{Month: "last", Timezone: "Asia/Tokyo"}, "2024-05-01 to 2024-05-31"}, // it is June there
		{Filter{Quarter: "previous"}, "2024-01-01 to 2024-03-31"},
		{Filter{Since: "7d"}, "since 2024-05-24"},
		{Filter{Since: "2 weeks ago", Until: "yesterday"}, "2024-05-17 to 2024-05-30"},
		{Filter{Since: "3.months.ago"}, "since 2024-02-29"},
		{Filter{Since: "last year", Until: "last-month"}, "2023-01-01 to 2024-04-30"},
		{Filter{Since: "1y", Until: "today"}, "2023-05-31 to 2024-05-31"},
		{Filter{Since: "7 parsecs"}, `--since "7 parsecs" is not a day`},
		{Filter{Week: "last month"}, `--week "last month" is not a week`},
		{Filter{Month: "2024-13"}, `--month "2024-13" is not a month; write one as 2024-07`},
		{Filter{Quarter: "2024-Q5"}, `--quarter "2024-Q5" is not a quarter`},
		{Filter{Month: "2024-07", Quarter: "2024-Q3"}, "--month cannot be combined"},
		{Filter{Since: "2024-08", Until: "2024-Q2"}, "--since 2024-08 is after --until 2024-Q2"},
	} {
		test.filter.Now = time.Date(2024, time.May, 31, 20, 0, 0, 0, time.UTC)
		period, err := test.filter.Period()
		var got string
		if err != nil {
			got = err.Error()
		} else {
			got = period.String()
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%+v: got %q, want %q", test.filter, got, test.want)
		}
	}
}
