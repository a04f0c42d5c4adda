-- Seeded random choices, and queries drawn from a grammar.  It follows twins.sql.
\set seed 1
\getenv seed HIVE_TEST_SEED

-- The generator of random() differs between versions, so draws are hashes of a counter.
CREATE SEQUENCE twins.draws;
SET twins.seed = :'seed';
CREATE FUNCTION twins.draw(bound int) RETURNS int LANGUAGE sql
    RETURN (hashtext(current_setting('twins.seed') || nextval('twins.draws')) & 2147483647) % bound;
CREATE FUNCTION twins.pick(choices anyarray) RETURNS anyelement LANGUAGE sql
    AS 'SELECT choices[1 + twins.draw(cardinality(choices))]';

-- Each kind has a list of alternatives, in which <x> stands for any of the kind x.  Leaves have no such parts.
CREATE TABLE twins.grammar (kind text, alternatives text);
CREATE VIEW twins.rules AS
    SELECT kind, array_agg(rule) FILTER (WHERE rule !~ '<[a-z]+>') AS leaves, array_agg(rule) AS rules
    FROM twins.grammar, twins.list(alternatives) AS rule GROUP BY kind;

CREATE FUNCTION twins.expand(wanted text, depth int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text := (SELECT pick(CASE WHEN depth > 0 THEN rules ELSE leaves END) FROM rules WHERE kind = wanted);
    part text;
BEGIN
    LOOP
        part := substring(result FROM '<([a-z]+)>');
        EXIT WHEN part IS NULL;
        result := regexp_replace(result, '<[a-z]+>', expand(part, depth - 1));
    END LOOP;
    RETURN result;
END $$;
