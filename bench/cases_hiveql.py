"""The scans, aggregations and joins again, as a user of Hive would write them; and TRANSFORM."""

import cases_aggregate
import cases_join
import cases_scan
import datasets
from case import Case, Goal, Query, Twins

# The others are the same text in both languages.
IN_HIVEQL = {
    "filter": "SELECT count(*), sum(amount) FROM t"
    " WHERE category = 'Garden' AND quantity >= 5 AND day >= '2024-01-01'",
    "fixed_width": "SELECT cast(substr(line, 16, 4) AS int), max(cast(substr(line, 88, 5) AS int))"
    " FROM t WHERE substr(line, 88, 5) <> '+9999'"
    " AND substr(line, 93, 1) IN ('0', '1', '4', '5', '9')"
    " GROUP BY cast(substr(line, 16, 4) AS int)",
    "case_like": "SELECT kind, m, count(*), sum(amount) FROM"
    " (SELECT CASE WHEN product LIKE 'Deluxe%' THEN 'premium'"
    " WHEN product LIKE '%Lantern' THEN 'lighting'"
    " WHEN product LIKE '%ack%' THEN 'outdoor' ELSE 'other' END AS kind,"
    " month(day) AS m, amount FROM t) s GROUP BY kind, m",
    "word_count": "SELECT word, count(*) AS uses"
    " FROM t LATERAL VIEW explode(split(line, ' ')) words AS word"
    " GROUP BY word ORDER BY uses DESC, word LIMIT 20",
}


def _twins(case: Case) -> Case:
    assert isinstance(case.task, Query)
    task = Twins(IN_HIVEQL.get(case.name, case.task.sql), case.task.sql)
    name = f"hiveql_{case.name}"
    return Case(name, case.title, Goal.TWIN, case.dataset, task, lookups=case.lookups)


CASES = [
    *(
        _twins(case)
        for case in (*cases_scan.CASES, *cases_aggregate.CASES, *cases_join.LOOKUPS)
        if case.goal not in (Goal.FLAT_MEMORY, Goal.LINEAR_TIME)
    ),
    Case(
        "transform",
        "TRANSFORM through cat",
        Goal.THROUGH_CAT,
        datasets.SALES,
        Twins(
            "SELECT city, sum(amount) FROM (SELECT TRANSFORM (*) USING 'cat' AS (order_id bigint,"
            " day date, customer string, product string, category string, city string,"
            " quantity int, amount double, payment string) FROM t) s GROUP BY city",
            cases_scan.SALES_BY_CITY.sql,
        ),
    ),
]
