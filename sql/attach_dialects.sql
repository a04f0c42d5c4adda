-- hive.attach: delimiters, quotes, titles, headers and footers.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql
\i :srcdir/sql/include/attaching.sql

-- Delimiters, also where another divides the lines too.
SELECT attach(E'id;price\n1;2,5\n2;3,75\n');
SELECT attach(E'1,5;2,5\n3,5;4,25\n');
SELECT attach(E'id,tags\n1,a;b\n2,c;d\n');
SELECT attach(E'1,ada,a;b\n2,bo,c;d\n');
SELECT attach(E'1\ta,b,c\n2\td,e,f\n');
SELECT attach(E'Vale, Ruth|12\nOsei, Mo|7\n');
SELECT attach(E'"Vale, Ruth";12\n"Osei, Mo";7\n');
SELECT attach(E'1::Heat, Dust (1983)::Drama|Romance\n2::Up (2009)::Comedy|Family\n');
SELECT attach(E'id,code\n1,"a;\nb;\nc;\nd;"\n');
SELECT attach(E'Sales, 2024\nLima, Peru\ntown;price\nAte;1,5\nComas;2,5\n');
SELECT attach(E'1||a\n2||b\n');
SELECT attach(E'1||a|x\n2||b|y\n');
SELECT attach(E'ada 1 2.5\nbo 2 3.5\n');
SELECT attach(E'station  year  degrees\nST01     1987      -14\n ST2     1988      3.5 \n');
SELECT attach(E'a,b;c\nd,e;f\n', '{"header": false}');
SELECT attach(E'"sep=|"\nname|note\nada|x,y,z\n');

-- Quotes and escapes.
SELECT attach(E'id,note\n1,"two\nlines, ""quoted"""\n2,plain\n');
SELECT attach(E'id,note\n1,"say \\"hi\\", then go"\n2,"back\\\\slash"\n');
SELECT attach(E'id,path\n1,"C:\\dir\\"\n2,"D:\\"\n');
SELECT attach(E'id,note\n1,''a, b''\n2,''it''''s''\n');
SELECT attach(E'id,note\n1,''tis so\n2,the dogs''\n3,none\n');
SELECT attach(E'id\tnote\n1\t"Hello," she said\n2\tplain\n');
SELECT attach(E'id\tsize\n1\t"5\n2\t6\n3\t7"\n');
SELECT attach(E'id,size\n1,5" nail\n2,"6"" nail"\n');
SELECT attach(E'1|a\\|b|x\n2|c|y\n3|d|z\n');
SELECT attach(E'id, note\n1, "a, b"\n2, "c"\n');

-- Damage is left for the query to report, and never read around.
SET client_min_messages = warning;
SELECT attach(E'id,note\n1,"a"\n2,"b"\n3,"cut of');
SELECT attach(E'id,note\n1,a\n2,b\n3,"cut of');
SELECT attach(E'id,note,n\n1,a,1\n2,b,2\n3,c');
SELECT attach(E'name,note,n\nada,a,1\nbo,b,2\ncy');
SELECT attach(E'1,2\n3,4,5\n6,7,8\n');
SELECT attach(E'id,n\n1,1\n2,2,2\n3,3\n', '{"on_error": "ignore"}', 'SELECT problem FROM hive.check(''sample'')');
SET client_min_messages = notice;

-- One column, one row, a header alone, nothing.
SELECT attach(E'name\nada\nbo\n');
SELECT attach(E'1\n2\n3\n');
SELECT attach(E'price\n1,5\n2,25\n');
SELECT attach(E'author\nVale, Ruth\nOsei, Mo\n');
SELECT attach(E'title\n"Salt, a history"\nUp\n');
SELECT attach(E'2024-01-01 10:00:00\n2024-01-02 11:00:00\n');
SELECT attach(E'The tide comes in, slowly.\nGulls wait\n\nIt goes out, and they follow, all.\nNight\n', file => 'prose.txt');
SELECT attach('1,ada,2.5');
SELECT attach('ada,Lima');
SELECT attach(E'id,name\n');
SELECT attach('');
SELECT attach(E'\uFEFF\r\n\r\n');

-- Where all is text, the words and their shapes tell a header; if they don't, no row is lost.
SELECT attach(E'name,city\nada,Lima\nbo,Pune\n');
SELECT attach(E'fruit,hue\nApple,Red\nLime,Green\n');
SELECT attach(E'Ref,Contact\nA-1,a@example.com\nB-2,b@example.com\nC-3,c@example.com\n');
SELECT attach(E'ada,Kansas City\nbo,Pune\n');
SELECT attach(E'ada,Lima\nbo,Lima\n');
SELECT attach(E'ada,Lima\nbo,Pune\n', '{"header": true}');
SELECT attach(E'id,name\n1,ada\n', '{"header": false}');
SELECT attach(E'ada,NA\nbo,2\ncy,3\n');
SELECT attach(E'ada,NaN\nbo,2\ncy,3\n');
SELECT attach(E'A12,ada\n34,bo\n56,cy\n');
SELECT attach(E'town,2024-01,2024-06\nLima,5,6\n');
SELECT attach(E'country,2019,2020\nPeru,5,6\nMali,7,8\n');

-- Names.
SELECT attach(E'Order ID,"Unit\nPrice ($)",playerID,2B,Größe,%,select,xmin\n1,2,3,4,5,6,7,8\n');
SELECT attach(E',a,a,A,a 2,,c1\n0,1,2,3,4,5,6\n');
SELECT attach(format(E'id,%s one,%1$s two\n1,2,3\n', repeat('é', 40)));
SELECT attach(format(E'%s one,%1$s two\n1,2\n', repeat('x', 70)));
SELECT attach(E'"x","y"\n"r1",1,2\n"r2",3,4\n');
SELECT attach((SELECT string_agg('a', ',') || E'\n' || string_agg(n::text, ',') FROM generate_series(1, 1600) n),
              query => 'SELECT a, a_2, a_1600 FROM sample') OFFSET 1;
SELECT attach(repeat('1,', 1600) || '1');
SELECT attach(repeat(repeat('1,', 99999) || E'1\n', 3));
SELECT attach(repeat(repeat('1;', 99999) || E'1\n', 3), '{"delimiter": ";"}');
SELECT attach(repeat(repeat('1,', 99999) || E'1\n', 3), '{"delimiter": "\u0001"}', 'SELECT count(*) FROM sample');

-- A row of units is skipped.  One that may be data is kept, and told of.
SELECT attach(E'time,speed,heat,site\ns,(m/s),°C,\n1,2.5,-3,north\n2,3.5,4,south\n');
SELECT attach(E'day;rain\nyyyy-mm-dd;mm\n2024-01-01;3\n2024-01-02;0\n');
SELECT attach(E'weight\nkg\n70\n81\n');
SELECT attach(E'time,speed\ns,m/s\n1,2.5\n2,3.5\n', '{"header": true}');
SELECT attach(E'depth,flow\nfathoms,buckets\n1,2.5\n2,3.5\n');
SELECT attach(E'depth,flow\nfathoms,buckets\n1,2.5\n2,3.5\n', '{"skip_header": 2}');
SELECT attach(E'size,unit\n1,kg\n2,m\n');

-- Titles.
SELECT attach(E'"Sales, by town\nExported 2024-05-01\n\ntown,n\nLima,1\nPune,2\n');
SELECT attach(E'Sales;;\n;;\ntown;n;m\nLima;1;2\n');
SELECT attach(E'Sales report,,\n,,\n1,2,3\n4,5,6\n');
SELECT attach(E'Sales, first quarter\ntown,n\nLima,1\nPune,2\n');
SELECT attach(E'From:,2024\nTo:,2025\n\ntown,n,m,k\nLima,1,2,3\nPune,4,5,6\n');
SELECT attach(E'# made by hand\n1,2\n3,4\n');
SELECT attach(E'Sales\ntown,n\nLima,1\n', '{"skip_header": 1}');
SELECT attach(E' id | name\n----+------\n  1 | ada\n  2 | bo\n(2 rows)\n\n');

-- Footers.
SELECT attach(E'town,n\nLima,1\nPune,2\nTotal,3\n');
SELECT attach(E'id,town,n\n1,Lima,1\n2,Pune,2\n,,\nTotal,,3\n\nSource: a survey\n');
SELECT attach(E'firm,n\nShell,1\nEni,2\nTotal,7\n');
SELECT attach(E'id,n\n1,1\n2,2\nEnd of report,\n');
SELECT attach(E'town,n\nLima,1\nPune,2\nTotal,3\n', '{"skip_footer": 0}');
SELECT attach(E'town,n\nLima,1\nPune,2\nthe end\n', '{"skip_footer": 1}');

-- Trailing separators: in the header, in the rows, or in some of them.
SELECT attach(E'id,n,\n1,2\n3,4\n');
SELECT attach(E'id,n\n1,2,\n3,4,\n');
SELECT attach(E'id,n\n1,2\n3,4,\n5,6\n');
SELECT attach(E'1|a|\n2|b|\n');
SELECT attach(E'id,note\n1,\n2,\n');

-- Encodings are not guessed, and other kinds of file are named.
SELECT attach(convert_to(E'id,name\n1,Zoë\n', 'LATIN1'));
SELECT attach(convert_to(E'id§größe\n1§Zoë\n', 'LATIN1'), '{"encoding": "LATIN1", "delimiter": "§"}');
SELECT attach(convert_to(E'番号|表\n1|ポ\n', 'SJIS'), '{"encoding": "SJIS"}');
SELECT attach(E'\uFEFFid\n1\n', '{"encoding": "LATIN1"}');
SELECT attach('\xfffe690064000a00'::bytea);
SELECT attach('PAR1\000\001'::bytea);
SELECT attach('PK\003\004\000'::bytea, file => 'book.xlsx');
SET hive_fdw.max_row_size = '8kB';
SELECT attach(repeat('x', 2000000));
RESET hive_fdw.max_row_size;

SET client_min_messages = warning;
DROP SCHEMA scratch CASCADE;
