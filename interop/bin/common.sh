# shellcheck shell=bash
# Shared by the reference-system scripts. Source it; do not run it.
#   REFERENCE_CACHE  installed packages (default ~/.cache/hive_fdw-reference)
#   REFERENCE_STATE  data, logs and pid files (default $TMPDIR/hive_fdw-reference-UID)
REFERENCE_CACHE=${REFERENCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/hive_fdw-reference}
REFERENCE_STATE=${REFERENCE_STATE:-${TMPDIR:-/tmp}/hive_fdw-reference-$(id -u)}
mkdir -p "$REFERENCE_CACHE" "$REFERENCE_STATE"
export JAVA8=$REFERENCE_CACHE/jdk8/bin/java
# shellcheck disable=SC2034 # for the scripts that run Java
JVM_OPTS=(-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true
		  -Duser.timezone="${REFERENCE_TZ:-UTC}" -Dfile.encoding=UTF-8)

die() { echo "${0##*/}: $*" >&2; exit 1; }

# conda_install DIR ARGS...: install once into $REFERENCE_CACHE/DIR
conda_install() {
	local dir=$REFERENCE_CACHE/$1; shift
	[ -e "$dir/.done" ] && return
	rm -rf "$dir"
	micromamba create -y -q -p "$dir" --override-channels -c conda-forge "$@" >"$dir.log" 2>&1 ||
		die "install failed, see $dir.log"
	touch "$dir/.done"
}
need_java8() { conda_install jdk8 openjdk=8; }
# spark_jars VERSION: print the jar directory of that pyspark (no Python is installed)
spark_jars() {
	conda_install "pyspark-$1" --no-deps "pyspark=$1"
	find "$REFERENCE_CACHE/pyspark-$1" -type d -path '*/pyspark/jars' -print -quit
}

# hadoop_xml KEY=VALUE...: print a Hadoop configuration file
hadoop_xml() {
	local kv
	echo '<configuration>'
	for kv; do echo "<property><name>${kv%%=*}</name><value>${kv#*=}</value></property>"; done
	echo '</configuration>'
}

# A pid file holds "PID STARTTIME", so a recycled pid is never mistaken for ours.
start_time() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" {print $20}'; }
running() { local p t; [ -s "$1.pid" ] && read -r p t <"$1.pid" && [ -n "$t" ] && [ "$(start_time "$p")" = "$t" ]; }
# spawn BASE COMMAND...: run in the background with BASE.log and BASE.pid
spawn() {
	local base=$1; shift
	running "$base" && return
	nohup "$@" >"$base.log" 2>&1 </dev/null &
	echo "$! $(start_time $!)" >"$base.pid"
}
halt() {
	local p t
	if running "$1"; then
		read -r p t <"$1.pid"; kill "$p"
		for _ in $(seq 100); do running "$1" || break; sleep 0.2; done
		if running "$1"; then kill -9 "$p"; fi
	fi
	rm -f "$1.pid"
}
port_open() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }
# await BASE COMMAND...: wait up to 90 s for COMMAND to succeed while BASE lives
await() {
	local base=$1; shift
	for _ in $(seq 300); do
		running "$base" || die "server exited, see $base.log"
		"$@" >/dev/null 2>&1 && return
		sleep 0.3
	done
	die "timed out, see $base.log"
}
# deb_jars DIR PACKAGE...: unpack Debian packages into the cache (no root); print their jar directory
deb_jars() {
	local dir=$REFERENCE_CACHE/$1 d; shift
	if [ ! -e "$dir/.done" ]; then
		rm -rf "$dir"; mkdir -p "$dir"
		(cd "$dir" && apt-get download "$@") >"$dir.log" 2>&1 || die "download failed, see $dir.log"
		for d in "$dir"/*.deb; do dpkg-deb -x "$d" "$dir"; done
		touch "$dir/.done"
	fi
	echo "$dir/usr/share/java"
}
