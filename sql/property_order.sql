-- Random sorts and windows under random settings give the answers of a heap table.
-- For other queries, set HIVE_TEST_SEED to any text.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\i :tests/sql/include/grammar.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
SET hive_fdw.vectorize = on;
SET search_path = twins;
CALL t.collation('twins.english', 'en');
CALL t.collation('twins.caseless', 'und-u-ks-level2', false);

CALL make('v', 'id int, i int2, j int, l int8, f float8, r real, n numeric, p numeric(9, 2), t text, w text, c char(3), b bool, d date, u uuid', $$
    SELECT g, nullif(draw(5) - 2, 1), draw(1500),
           CASE WHEN draw(9) = 0 THEN pick('{NULL,9223372036854775807,-9223372036854775808}'::int8[]) ELSE draw(900) * 10000000000 END,
           CASE WHEN draw(300) = 0 THEN pick('{NULL,-0,0,NaN,Infinity,-Infinity}'::float8[]) ELSE (draw(2000) - 1000) / 7.0 END,
           CASE WHEN draw(9) = 0 THEN pick('{NULL,-0,0}'::real[]) ELSE draw(99) / 7.0 END,
           CASE WHEN draw(200) = 0 THEN pick('{NULL,1e20,-1e20,-0.00000000000000000001,0.000000000000000001,999999999999999999,NaN,Infinity,-Infinity}'::numeric[])
                ELSE round((draw(2000) - 1000) / 7.0, draw(4)) END,
           nullif(draw(500), 0) / 4.0, pick(ARRAY[NULL, '', 'a', 'A', 'a ', 'Ab c', 'é', 'z', 'abcdefgh', 'abcdefghi']),
           repeat('common/', pick('{0,1,2,20,30}'::int[])) || left(md5(nullif(draw(900), 0)::text), 1 + draw(12)),
           pick(ARRAY[NULL, '', 'a', E'a\t', 'a b']), pick('{t,f,NULL}'::bool[]),
           CASE WHEN draw(99) = 0 THEN pick('{NULL,infinity,-infinity}'::date[]) ELSE date '1999-12-01' + draw(500) END,
           md5(nullif(draw(99), 0)::text)::uuid
    FROM generate_series(1, 5000) g$$);

-- A total order ends with id.  Only the calls of the kind "peer" are asked of one that has ties.
INSERT INTO grammar VALUES
    ('key', $$i; j; l; f; r; n; p; t; w; c; b; d; u; (id / 700); (n * p); (t COLLATE english); (w COLLATE english); (t COLLATE caseless);
        (w COLLATE "C"); (j % 3); ARRAY[i, j % 2]; (j % 4)::money$$),
    ('sort', $$<key>; <key> DESC; <key> NULLS FIRST; <key> DESC NULLS LAST$$),
    ('sorts', $$<sort>; <sort>, <sort>; <sort>, <sort>, <sort>$$),
    ('order', $$id; <sorts>, id; <sorts>, id DESC$$),
    ('parts', $$/* none */; PARTITION BY b; PARTITION BY <key>; PARTITION BY <key>; PARTITION BY <key>, <key>$$),
    ('value', $$j; f; n; t; w; u; lower(t)$$),
    ('exact', $$i; j; l; n; p; (j * 2); (n * p)$$),
    ('rank', $$rank(); dense_rank()$$),
    ('peer', $$<rank>; percent_rank(); cume_dist(); count(*); count(<value>); sum(<exact>); avg(<exact>); max(w); min(d); bool_or(b);
        sum(<exact>) FILTER (WHERE b); count(*) FILTER (WHERE j > 900); min(t COLLATE english)$$),
    ('call', $$<peer>; <peer>; row_number(); ntile(7); ntile(3000); lag(<value>); lead(<value>); lag(<value>, 1100); lead(w, 2100, t);
        lag(j, -2, 0); lead(f, 0); first_value(<value>); last_value(<value>); nth_value(<value>, 3); nth_value(w, 1500); sum(f); sum(r);
        avg(f); avg(r); min(f); max(r); max(n); min(n); min(w); min(id); max(f); stddev(j)$$),
    ('frame', $$/* default */; ROWS UNBOUNDED PRECEDING; ROWS 3 PRECEDING; ROWS CURRENT ROW; ROWS BETWEEN 2 PRECEDING AND 5 FOLLOWING;
        ROWS BETWEEN 4 PRECEDING AND 2 PRECEDING; ROWS BETWEEN 2 FOLLOWING AND 9 FOLLOWING; ROWS BETWEEN 5 FOLLOWING AND 2 FOLLOWING;
        ROWS BETWEEN 2103 PRECEDING AND 2100 PRECEDING; ROWS BETWEEN 1100 FOLLOWING AND 1110 FOLLOWING;
        ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING; ROWS BETWEEN UNBOUNDED PRECEDING AND 1500 FOLLOWING;
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING; ROWS 2 PRECEDING EXCLUDE CURRENT ROW$$),
    ('range', $$/* default */; RANGE CURRENT ROW; RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING; GROUPS CURRENT ROW$$),
    ('distance', $$j RANGE 3 PRECEDING; i DESC RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING; l RANGE BETWEEN 0 PRECEDING AND 2000000000 FOLLOWING;
        d RANGE '7 days' PRECEDING; d DESC NULLS LAST RANGE BETWEEN '2 days' FOLLOWING AND '150 days' FOLLOWING; d RANGE '1 month' PRECEDING;
        d NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND '1 day' PRECEDING; d::timestamp RANGE BETWEEN '2 days 1 s' PRECEDING AND '25 h' PRECEDING;
        d::timestamptz DESC RANGE BETWEEN CURRENT ROW AND '48 h' FOLLOWING; d RANGE BETWEEN '9 days' FOLLOWING AND '3 days' FOLLOWING;
        j RANGE BETWEEN 700 PRECEDING AND 690 PRECEDING; p RANGE 1 PRECEDING$$),
    ('count', $$1; 2; 5; 300; 2600$$),
    ('query', $$SELECT id, <call> OVER w, <call> OVER w, <call> OVER w FROM v WINDOW w AS (<parts> ORDER BY <order> <frame>);
        SELECT id, w, <call> OVER (w <frame>), <call> OVER (w <frame>) FROM v WINDOW w AS (<parts> ORDER BY <order>);
        SELECT id, <peer> OVER w, <peer> OVER w FROM v WINDOW w AS (<parts> ORDER BY <sorts> <range>);
        SELECT id, count(*) OVER w, sum(j) OVER w, max(id) OVER w FROM v WINDOW w AS (<parts> ORDER BY <distance>);
        SELECT id, count(w) OVER w, avg(p) OVER w, min(j) OVER w FROM v WINDOW w AS (<parts> ORDER BY <distance>);
        SELECT id, (stddev(f) OVER w)::real, (var_pop(r) OVER w)::real FROM v WINDOW w AS (<parts> ORDER BY <order> <frame>);
        SELECT id, <peer> OVER (<parts>), <peer> OVER (<parts> ORDER BY <sorts>) FROM v;
        SELECT id, <peer> OVER w, <peer> OVER (w ORDER BY <sorts>) FROM v WINDOW w AS (<parts>);
        SELECT id, sum(j) OVER w, avg(p) OVER w, last_value(w) OVER w FROM v
            WINDOW w AS (<parts> ORDER BY <order> ROWS BETWEEN 2 PRECEDING AND UNBOUNDED FOLLOWING);
        SELECT * FROM (SELECT id, w, row_number() OVER (<parts> ORDER BY <order>) AS place FROM v) _ WHERE place <= <count>;
        SELECT * FROM (SELECT id, <rank> OVER (<parts> ORDER BY <sorts>) AS place FROM v) _ WHERE <count> > place;
        SELECT * FROM (SELECT id, <rank> OVER (<parts> ORDER BY <sorts>) AS place, <peer> OVER (<parts>) FROM v) _ WHERE place = <count>;
        SELECT place, count(*) FROM (SELECT row_number() OVER (<parts>) AS place FROM v) _ WHERE place <= <count> GROUP BY 1;
        SELECT id FROM (SELECT DISTINCT ON (1) <key>, id FROM v ORDER BY 1, <order>) _;
        SELECT row_number() OVER (), id FROM (SELECT DISTINCT ON (1, 2) <key> AS x, <key> AS y, id FROM v ORDER BY 1 DESC, 2, <order>) _;
        SELECT row_number() OVER (), * FROM (SELECT * FROM v ORDER BY <order>) _;
        SELECT row_number() OVER (), * FROM (SELECT id, w, n FROM v ORDER BY <order> LIMIT <count>) _;
        SELECT row_number() OVER (), * FROM (SELECT id, t FROM v ORDER BY <order> LIMIT <count> OFFSET <count>) _;
        SELECT * FROM (SELECT id FROM v ORDER BY <sorts> FETCH FIRST <count> ROWS WITH TIES) _;
        SELECT row_number() OVER (), * FROM (SELECT id, <peer> OVER (<parts>) AS x FROM v ORDER BY 2, <order>) _$$);

-- Each round has settings of its own.  The number of rows depends on whether there is ICU.
CREATE FUNCTION round_of(count int) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('work_mem', pick('{64kB,64kB,4MB}'::text[]), true),
            set_config('parallel_leader_participation', pick('{on,off}'::text[]), true);
    RETURN QUERY SELECT t.without_rows(compare(ARRAY(SELECT expand('query', 9) FROM generate_series(1, count)), 'HiveSort|HiveWindow', ARRAY[0, 1 + draw(3)]));
END $$;
SELECT round_of(15) FROM generate_series(1, 10);
CALL twins.drop();
