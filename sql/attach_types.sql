-- hive.attach: the types of columns, and how their values are spelt.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql
\i :srcdir/sql/include/attaching.sql

-- Numbers stay exact, and codes stay text.
SELECT attach(E'n,big,money,tiny,odd\n1,9223372036854775808,19.90,1.5e-7,NaN\n-9223372036854775808,2,0.105,1E3,2\n');
SELECT attach(E'zip,tel,ref,hex,version,ip,n\n01234,+15550100123,12E3,0x1F,1.2.3,192.168.100.101,+5\n98765,+15550100124,7E10,0x20,1.2.10,192.168.100.102,0\n');
SELECT attach(E'a,b,c,sex,answer,none\ntrue,t,FALSE,f,yes,\nfalse,f,True,f,no,\n');

-- Decimal commas, and separators between thousands.
SELECT attach(E'id;price;weight\n1;2,50;1,250\n2;3;2,500\n');
SELECT attach(E'id;price;people\n1;1.234,50;1.234\n2;3,5;12\n');
SELECT attach(E'id;price\n1;1 234,50\n2;3,5\n');
SELECT attach(E'id,price,people\n1,"1,234.50","1,234,567"\n2,3.5,"2,000"\n');
SELECT attach(E'id;n\n1;1,234\n2;2,500\n');
SELECT attach(E'id;n\n1;1,234\n2;2,500\n', '{"decimal_separator": ","}');
SELECT attach(E'id;n\n1;1,234\n2;2,500\n', '{"decimal_separator": "."}');
SELECT attach(E'id;n\n1;1.234\n2;2.500\n');
SELECT attach(E'id;n\n1;1.234\n2;2.500\n', '{"thousands_separator": "."}');
SELECT attach(E'price,sizes\n1.5,"1,2"\n2.5,"3,4"\n');
SELECT attach(E'price;share;people\n12 €;5%;1\u00A0234\n');
SELECT attach(E'booked,ledger,typeset,phone\n(3.75),3.75-,\u22123.75,(555) 0100\n12,12,12,(555) 0101\n');
SELECT attach(E'place,count\n,-\nLima,12\nPune,7\n');

-- ISO dates and times.
SELECT attach(E'd,ts,tz,t,mixed\n2024-02-29,2024-01-01 10:00:00.5,2024-01-01T10:00:00Z,10:11:12,2024-01-01\n2024-03-01,2024-01-01T10:00,2024-01-01 10:00:00+02:00,23:59:59.5,2024-01-01 10:00:00\n');
SELECT attach(E'zoned,dated,lunch,at\n10:11:12+02,10:11:12 2024-01-01,01:05:00 PM,2024-01-01 01:05 PM\n10:11:12Z,10:11:12 2024-01-02,12:05:00 am,2024-01-01 12:05:00am\n');
SELECT attach(E'id,impossible,lap\n1,2023-02-29,12:30\n2,2023-03-01,11:05\n');
SELECT attach(E'id,at\n1,2024-01-01 10:00:00.123456789\n');
SELECT attach(E'id,at\n1,2024-01-01 10:00:00Z\n2,2024-01-01 10:00:00\n');
SELECT attach(E'id,at\n1,2024-01-01 10:00:00Z\n2,2024-01-01 10:00:00\n', '{"timezone": "Asia/Tokyo"}');

-- Other spellings, if the data settles them.  One column may settle another.
SELECT attach(E'sent,paid,iso\n03/04/2021,25/04/2021,2021-04-03\n5/6/2021,1/7/2021,2021-06-05\n');
SELECT attach(E'us,eu\n04/25/2021,25.04.2021\n');
SELECT attach(E'a,b,c,d\n5-Mar-2021,"March 5, 2021",2021/03/05,Fri 5 Mar 2021\n');
SELECT attach(E'id,at\n1,4/25/2021 1:05 PM\n2,4/26/2021 12:00:30 AM\n3,4/27/2021\n');
SELECT attach(E'id|at\n1|Fri, 05 Mar 2021 10:00:01 +0100\n');

-- If it doesn't, they stay text until an option does.
SELECT attach(E'id,day\n1,03/04/2021\n2,05/06/2021\n');
SELECT replace(hive.infer(t.path('attached.csv')), t.path(), '$DIR');
SELECT attach(E'id,day\n1,03/04/2021\n', '{"date_format": "MM/DD/YYYY"}');
SELECT attach(E'id,day\n1,25/04/2021\n', '{"date_format": "MM/DD/YYYY"}');
SELECT attach(E'id,at\n1,03/04/2021 10:00\n');
SELECT attach(E'id,day\n1,4/13/54\n');
SELECT attach(E'id,day\n1,25/04/2021\n2,04/25/2021\n');
SELECT attach(E'id,day,at\n1,20210403,1700000000\n', '{"date_format": "YYYYMMDD", "timestamp_format": "seconds"}');

-- A word among numbers is NULL; in text too, unless it is like the other values there.
SELECT attach(E'n,name\n1,ada\nNA,NA\n');
SELECT attach(E'n,country\n1,PE\nNA,NA\n');
SELECT attach(E'"n","country"\n1,"NA"\nNA,NA\n2,"PE"\n');
SELECT attach(E'n,country\n1,PE\n2,NA\n');
SELECT attach(E'n,m,note\n1,-,-\nNULL,2,\n');
SELECT attach(E'n,note\n1,NULL\n2,x\n');
SELECT attach(E'n\tnote\n1\t\\N\n2\t\n');
SELECT attach(E'"n","note"\n"1","x"\n"N/A","N/A"\n');
SELECT attach(E'id,n\n1,1\n2,NA\n3,?\n');
SELECT attach(E'n,m\n1,NA\nnix,2\n', '{"null": "nix"}');

-- A stray word makes a column text, unless the caller expects bad values.
SELECT attach(E'id,n\n1,1\n2,oops\n3,3\n');
SELECT attach(E'id,n\n1,1\n2,oops\n3,3\n', '{"on_error": "set_null"}', 'SELECT id FROM sample');

-- Hive's own text.
SELECT attach(E'1\x01ada\x01\\N\x01"q"\n\\N\x01\x012.5\x01\n', file => '000000_0');
SELECT attach(E'ada,"Lima,\nbo,Pune,\n', file => '000000_0');
SELECT attach(E'ada\x01Lima\nbo\x01Pune\n', file => '000000_0');
SELECT attach(E'1\x01a\x02b\x011\x02\\N\x01k\x031\x02l\x032\x011\x032\x033\x024\x01k\x03x\x04y\n2\x01c\x01\\N\x01m\x033\x015\x01l\x03z\n', file => '000000_0');
SELECT attach(E'ada|red,green|math:90,art:71\nbo|blue|art:88\n',
              '{"delimiter": "|", "collection_delimiter": ",", "map_key_delimiter": ":", "header": false}');

-- JSON lines.
SELECT attach($${"id": 1, "userName": "ada", "zip": "01234", "n": "7", "price": 1.10, "ok": true, "day": "2024-01-31"}
{"price": 2, "id": 2, "USERNAME": null, "at": "2024-01-01T10:00:00Z", "odd key": 1e3, "xmin": NaN}$$);
SELECT attach($${"tags": ["a"], "ns": [1, null], "o": {"k": [1]}, "rows": [{"k": 1}], "either": 1, "any": 1, "e": 1, "E": 2}
{"tags": [], "ns": [2.5], "o": null, "rows": [], "either": "x", "any": [1], "never": null}$$);
SELECT attach(E'{"id": 1}\n{"id": \n');
SELECT attach(E'# Orders, March\n\n{"id": 1}\n{"id": 2}\n');
SELECT attach(E'```json\n{"id": 1}\n{"id": 2}\n```\n');
SELECT attach(E'body\tid\n{"a": 1}\t1\n{"a": 2}\t2\n');
SELECT attach('[{"id": 1}, {"id": 2}]');
SELECT attach(E'{\n  "id": 1\n}\n');
SELECT attach(E'{a},1\n{b},2\n');

-- Logs, and the caller's own pattern.
SELECT attach($$192.0.2.1 - - [05/Mar/2021:10:00:01 +0100] "GET /a,b HTTP/1.1" 200 512
192.0.2.7 - ada [05/Mar/2021:10:00:09 +0100] "GET /\"c\" HTTP/1.1" 304 -$$);
SELECT attach($$192.0.2.1 - - [05/Mar/2021:10:00:01 +0000] "GET / HTTP/1.1" 200 5 "-" "Agent (a; b, c)"$$);
SELECT attach(E'Mar  5 10:00:01 gate sshd[42]: closed, by peer\nMar 15 10:00:02 gate kernel: up\n');
SELECT attach(E'2021-03-05 10:00:01,123 INFO started\n2021-03-05 10:00:02,456 [WARN] slow, very\n');
SELECT attach(E'ST01 1987 -14\nST02 1988 31\n', '{"pattern": "(?<station>\\w+) (\\d+) (?<Degrees>\\S+)"}');
SELECT attach(E'ST01\n', '{"pattern": "(\\d+)"}');
SELECT attach(E'id,note\n1,"a \\"b\\""\n', '{"format": "opencsv"}');

SET client_min_messages = warning;
DROP SCHEMA scratch CASCADE;
