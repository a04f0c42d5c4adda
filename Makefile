# make [PG_CONFIG=...] [WITHOUT=...] [WERROR=1] [SANITIZE=1]
# It also works from another directory, with -f.
top := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))

EXTENSION = hive_fdw
MODULE_big = hive_fdw
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(top)/hive_fdw.control)

# A folder may use only the folders before it.
FOLDERS = storage codec value format vector table rewrite scan aggregate order join infer commit write send dfs health \
	metastore cluster $(addprefix hiveql/,syntax session runtime functions transform expression query statement)
in_folders = $(wildcard $(top)/src/$(1)) $(foreach f,$(FOLDERS),$(wildcard $(top)/src/$(f)/$(1)))

# The default goal is PGXS's.
all:
include $(top)/src/hiveql/syntax/syntax.mk

# The libraries that WITHOUT may name, and the sources for which src/without.c then stands in.
OPTIONAL = isal zstd bz2 lz4 snappy pcre2 curl xml2 edit
sources_of_zstd = codec/zstd
sources_of_bz2 = codec/bzip2
sources_of_lz4 = codec/lz4
sources_of_snappy = codec/snappy
sources_of_pcre2 = format/regex_engine
sources_of_curl = $(addprefix storage/,document fetch http* s3* webhdfs*)
sources_of_xml2 = hiveql/functions/xpath
ABSENT := $(if $(filter all,$(WITHOUT)),$(OPTIONAL),$(WITHOUT))
ifneq ($(filter-out $(OPTIONAL),$(ABSENT)),)
$(error WITHOUT takes "all", or any of: $(OPTIONAL))
endif
with = $(if $(filter $(1),$(ABSENT)),,$(2))
LEFT_OUT := $(wildcard $(foreach l,$(ABSENT),$(sources_of_$(l):%=$(top)/src/%.c)))

SOURCES := $(filter-out $(LEFT_OUT),$(call in_folders,*.c))
OBJS := $(sort $(SOURCES:$(top)/%.c=%.o) $(SYNTAX_OBJS))

# released/ has the install script of each earlier version, from which its update is derived.
INSTALL_SQL = hive_fdw--$(EXTVERSION).sql
RELEASED := $(filter-out %.before.sql %/$(INSTALL_SQL),$(wildcard $(top)/released/*.sql))
UPDATE_SQL := $(RELEASED:$(top)/released/%.sql=%--$(EXTVERSION).sql)
DATA_built = $(INSTALL_SQL) $(UPDATE_SQL)
CLIENT_OBJS := $(patsubst $(top)/%.c,%.o,$(wildcard $(top)/src/client/*.c))

# Each test stands alone between these two.
TESTS := $(sort $(basename $(notdir $(wildcard $(top)/sql/*.sql))))
REGRESS = setup $(filter-out setup teardown,$(TESTS)) teardown
REGRESS_OPTS = --encoding=UTF8

XML_CPPFLAGS := $(patsubst -I%,-isystem %,$(shell $(call with,xml2,xml2-config --cflags)))
WARNINGS = -Wall -Wextra -Wno-unused-parameter -Wno-declaration-after-statement \
	$(if $(WERROR),-Werror)
PG_CPPFLAGS = -I$(top)/src -Isrc -isystem $(includedir_server) $(XML_CPPFLAGS)
PG_CFLAGS = -std=gnu11 $(WARNINGS) -MMD -MP -fvisibility=hidden -ffp-contract=off \
	$(if $(SANITIZE),$(SANITIZERS))
SANITIZERS = -O1 -fsanitize=address,undefined -fno-omit-frame-pointer

UNIT := $(patsubst $(top)/%.c,%,$(wildcard $(top)/unit/*_test.c))
EXTRA_CLEAN = $(OBJS:.o=.d) $(UNIT) xlocale.h $(SYNTAX_GENERATED) hiveql $(CLIENT_OBJS) \
	$(CLIENT_OBJS:.o=.d) libraries.stamp

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
# Bitcode serves only to inline SQL-callable functions, and no hot code here is one.
override with_llvm = no
include $(PGXS)

# Only sources come from the checkout: what was built there may be for another PostgreSQL.
srcdir = $(top)
VPATH =
vpath %.c $(top)
vpath %.control $(top)

accepts = $(shell $(CC) -Werror $(1) -E -x c /dev/null >/dev/null 2>&1 && echo yes)

# A PostgreSQL that was built elsewhere, such as conda-forge's, may name a compiler, a warning and a
# header of old glibc that are not here.
ifeq ($(call accepts,),)
CC = cc
endif
ifeq ($(call accepts,-Wmissing-variable-declarations),)
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS))
endif
ifeq ($(call accepts,-include xlocale.h),)
$(OBJS) $(CLIENT_OBJS): | xlocale.h
endif
xlocale.h:
	echo '#include <locale.h>' > $@

# Every session and worker would otherwise search all of the server's libraries for our own functions.
SHLIB_LINK += -Wl,-Bsymbolic-functions
SHLIB_LINK += -lz -lcrypto $(foreach l,zstd bz2 lz4 snappy xml2,$(call with,$(l),-l$(l))) \
	$(call with,pcre2,-lpcre2-8) $(call with,curl,-ldl -lexpat)

ISAL ?= $(call accepts,-include isa-l/igzip_lib.h)
ifeq ($(call with,isal,$(ISAL)),yes)
override CPPFLAGS += -DHAVE_ISAL
SHLIB_LINK += -lisal
endif

# These are built again when the choice of libraries changes.
src/without.o src/client/editor.o: override CPPFLAGS += $(ABSENT:%=-DWITHOUT_%)
src/without.o src/client/editor.o src/codec/flate.o: libraries.stamp
libraries.stamp: object-folders
	@echo '$(ABSENT) $(ISAL)' | cmp -s - $@ || echo '$(ABSENT) $(ISAL)' > $@

$(OBJS) $(CLIENT_OBJS): | object-folders
object-folders:
	@mkdir -p $(addprefix src/,$(FOLDERS) client) unit

$(INSTALL_SQL): $(call in_folders,*.sql)
	cat $^ > $@

$(UPDATE_SQL): %--$(EXTVERSION).sql: $(top)/released/%.sql $(INSTALL_SQL) $(wildcard $(top)/released/*)
	perl $(top)/released/derive-update $< $(INSTALL_SQL) > $@

# An archive of the last commit, as PGXN takes it.
dist:
	git -C $(top) archive --prefix=hive_fdw-$(EXTVERSION)/ --output=$(CURDIR)/hive_fdw-$(EXTVERSION).zip HEAD

# The client.  PGXS cannot build a program beside a library.
all: hiveql
install: install-client
uninstall: uninstall-client

$(CLIENT_OBJS): override CPPFLAGS += -isystem $(includedir) -DHIVE_FDW_VERSION='"$(EXTVERSION)"'
src/client/main.o: $(top)/hive_fdw.control
hiveql: $(CLIENT_OBJS) $(SYNTAX_OBJS)
	$(CC) $(CFLAGS) -o $@ $^ $(LDFLAGS) $(LDFLAGS_EX) -L$(libdir) -lpq $(call with,edit,-ledit)

install-client: hiveql
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	$(INSTALL_PROGRAM) hiveql '$(DESTDIR)$(bindir)'

uninstall-client:
	rm -f '$(DESTDIR)$(bindir)/hiveql'

# Tests of the code that runs without a server.
UNIT_CC = $(CC)
UNIT_SOURCES = $(wildcard $(top)/src/format/simd*.c $(top)/src/value/short*.c) \
	$(addprefix $(top)/src/format/,json_scan.c json_names.c json_lines.c opencsv_scan.c)
unit: $(UNIT)
$(UNIT): %: $(top)/%.c $(UNIT_SOURCES) $(call in_folders,*.h) $(wildcard $(top)/unit/*.h) \
		| object-folders
	$(UNIT_CC) -std=gnu11 -O2 -g $(WARNINGS) -Wno-psabi $(UNIT_FLAGS) -I$(top)/src -o $@ $< $(UNIT_SOURCES)

print-regress:
	@echo $(REGRESS)

.PHONY: dist install-client uninstall-client object-folders unit print-regress
-include $(OBJS:.o=.d) $(CLIENT_OBJS:.o=.d)
