# Builds a libFuzzer program from each fuzz/NAME_fuzz.c.  scripts/fuzz runs this under build/.
top := $(abspath $(dir $(firstword $(MAKEFILE_LIST)))/..)
PG_CONFIG ?= pg_config

override CC = clang
SANITIZERS = -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
CFLAGS = -std=gnu11 -O1 -g $(SANITIZERS) -ffp-contract=off -MMD -MP \
	-Wall -Wextra -Wno-unused-parameter -Wno-psabi $(if $(WERROR),-Werror)
CPPFLAGS = -I$(top)/src -Isrc -isystem $(shell $(PG_CONFIG) --includedir-server) \
	-D_GNU_SOURCE -DCODEC_INPUT_SIZE=61 -DOPEN_FRAMES_SIZE=1
LDLIBS = -L$(shell $(PG_CONFIG) --pkglibdir) -L$(shell $(PG_CONFIG) --libdir) -lpgcommon -lpgport \
	-lz -lzstd -lbz2 -llz4 -lsnappy -lm

ifneq ($(ISAL),no)
CPPFLAGS += -DHAVE_ISAL
LDLIBS += -lisal
endif

objects = $(patsubst $(top)/%.c,%.o,$(wildcard $(addprefix $(top)/,$(1))))

include $(top)/src/hiveql/syntax/syntax.mk

hiveql_fuzz: $(SYNTAX_OBJS)
tokenizer_fuzz: $(call objects,src/format/simd*.c)
values_fuzz: $(call objects,src/value/short*.c)
json_fuzz: $(call objects,src/format/simd*.c $(addprefix src/format/json_,scan.c names.c lines.c) \
	fuzz/server.c)
opencsv_fuzz: $(call objects,src/format/simd*.c src/format/opencsv_scan.c)
spellings_fuzz: $(call objects,src/value/date_pattern.c src/value/hive_rules.c fuzz/server.c)
nested_fuzz: $(call objects,src/value/base64.c fuzz/server.c)
thrift_fuzz: $(call objects,src/metastore/thrift.c fuzz/server.c)
documents_fuzz: $(call objects,src/hiveql/functions/json_*.c src/hiveql/functions/url.c \
	src/vector/builder.c fuzz/server.c)
decompress_fuzz compress_fuzz: $(call objects,src/codec/*.c fuzz/server.c fuzz/memory_file.c)

%_fuzz: fuzz/%_fuzz.o
	$(CC) $(SANITIZERS) -o $@ $^ $(LDLIBS)

vpath %.c $(top)
%.o: %.c $(top)/fuzz/Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<

.SECONDARY:
-include $(wildcard fuzz/*.d src/*/*.d src/*/*/*.d)
