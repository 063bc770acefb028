# shellcheck shell=bash
# Sourced by the launchers.

# start_cache JAVA JAR: prints the path of a cache of loaded classes for this very build, making it
# first if need be. It halves the time that a small file takes to validate, and the long samples
# tell the compiler beforehand what a large file makes hot. Failing is harmless.
start_cache() {
  local java=$1 jar=$2 directory place build cache file fresh=yes
  local files=("$java" "$jar" "${jar%/*}"/lib/*.jar)
  directory=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/smbdirect/start
  place=$(cksum <<<"$jar")
  # The JVM is not trusted to notice a changed jar: it might then run the old classes.
  # shellcheck disable=SC2012 # The listing is only summed.
  build=$(ls -lnLi "${files[@]}" | cksum)
  cache=$directory/${place%% *}-${build%% *}.aot
  for file in "${files[@]}"; do
    [ "$cache" -nt "$file" ] || fresh=no
  done
  if [ $fresh = no ]; then
    mkdir -p "$directory" && [ -w "$directory" ] || return
    find "$directory" -type f \( -name "${place%% *}-*.aot" -o -mtime +30 \) -delete
    "$java" -XX:ErrorFile=/dev/null "-XX:AOTCacheOutput=$cache.$$" -cp "$jar" \
      io.github.smbdirect.internal.cli.WarmUp "${BASH_SOURCE[0]%/*}"/warm-up/*.gz </dev/null >/dev/null || true
    # An empty file records a failure, so that it is not tried again at each start.
    mv -f "$cache.$$" "$cache" || : >"$cache"
  fi
  [ -s "$cache" ] && echo "$cache"
}

# small ARGUMENT...: tells whether the files among them have under 4 MB in all, and none is a pipe.
small() {
  local argument bytes=0
  for argument; do
    if [ -f "$argument" ] && [ -r "$argument" ]; then
      bytes=$((bytes + $(wc -c <"$argument")))
      [ $bytes -lt 4000000 ] || return 1
    elif [ "$argument" = - ] || [ -p "$argument" ]; then
      return 1
    fi
  done
}

# launch JAVA_HOME JAR ARGUMENT...: becomes the smbdirect command.
launch() {
  local java=$1/bin/java jar=$2 cache options=() own refusal
  local chosen="${JAVA_OPTS:-}${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-}"
  shift 2
  if [ "${1:-}" = validate ]; then
    # On small files the run is over before the optimising compiler has repaid its work. On large
    # ones its usual inlining takes a third of the time, and it finishes too late.
    if small "$@"; then options+=(-XX:TieredStopAtLevel=1); else options+=(-XX:FreqInlineSize=50); fi
  fi
  read -r -a own <<<"${JAVA_OPTS:-}"
  # A JVM that cannot start exits 1, which would read as a violation.
  if [ -n "$chosen" ] && ! refusal=$("$java" ${options[@]+"${options[@]}"} ${own[@]+"${own[@]}"} -version 2>&1); then
    printf '%s\n' "$refusal" "smbdirect: Java does not start; see JAVA_OPTS and JAVA_TOOL_OPTIONS." >&2
    exit 2
  fi
  # Java refuses a second cache. Of one that does not fit it would tell on standard output.
  if [[ ${1:-} = validate && ${SMBDIRECT_START_CACHE:-} != no && ! $chosen =~ -Xshare|SharedArchive|AOT ]] &&
    cache=$(start_cache "$java" "$jar" 2>/dev/null); then
    options+=("-XX:AOTCache=$cache" -Xlog:disable)
  fi
  exec "$java" ${options[@]+"${options[@]}"} ${own[@]+"${own[@]}"} -jar "$jar" "$@"
}
