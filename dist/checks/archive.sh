# shellcheck shell=bash disable=SC2154 # dist/test sets checkout, jdk, version and work.
# The archive: read-only, in a path with spaces, through a link, for a user who is not root.

unpack() {
  local archive=$checkout/dist/target/smbdirect-$version.tar.gz
  built "$archive"
  mkdir -p "my programs" "my bin" runtime/bin
  mkdir -m 777 home tmp
  tar -xpzf "$archive" -C "my programs"
  installed="$work/my programs/smbdirect-$version"
  chmod -R a-w "$installed"
  ln -s "../my programs/smbdirect-$version/bin/smbdirect" "my bin/smbdirect"

  # A Java without javac. Its own temporary directory shows that it was used, and any litter.
  cp "$jdk/release" runtime
  printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$jdk/bin/java" "-Djava.io.tmpdir=$work/tmp" >runtime/bin/java
  chmod +x runtime/bin/java
}

# Root would write to a read-only directory all the same.
choose_user() {
  user=(env)
  [ "$(id -u)" = 0 ] || return 0
  user=(setpriv --reuid=65534 --regid=65534 --clear-groups env)
  if ! "${user[@]}" test -x "$jdk/bin/java" -a -x "$work"; then
    echo "Only root can reach $jdk or $work, so the user is root without its capabilities."
    user=(setpriv --bounding-set=-all --inh-caps=-all env)
  fi
}

# as_user [NAME=VALUE...] COMMAND...
as_user() {
  timeout --verbose 600 "${user[@]}" -i -C "$installed" PATH="$work/my bin:/usr/bin:/bin" \
    HOME="$work/home" JAVA_HOME="$work/runtime" "$@"
}

completions() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  as_user bash -c '. share/bash-completion/completions/smbdirect
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
    _complete_smbdirect
    echo "${COMPREPLY[*]}"' - smbdirect "$@"
}

commands_without_a_page() {
  local command commands missing=
  commands=$(as_user smbdirect --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p')
  for command in $commands; do
    grep -q '^\.SH "OPTIONS"' "$installed/share/man/man1/smbdirect-$command.1" || missing+=" $command"
  done
  echo "of $(wc -w <<<"$commands"):${missing:- none}"
}

jars_without_a_notice() {
  local jar name count=0 missing=
  for jar in "$installed"/lib/*.jar; do
    name=${jar##*/}
    [[ $name != smbdirect-* ]] || continue
    count=$((count + 1))
    grep -q "^  ${name%%-[0-9]*} " "$installed/THIRD-PARTY.txt" || missing+=" $name"
  done
  echo "of $count:${missing:- none}"
}

try_archive() {
  unpack
  choose_user
  expect "the user cannot write there" 1 "Permission denied" as_user touch file
  expect "--version" 0 "^smbdirect $version\$" as_user smbdirect --version
  expect "doctor, on a plain runtime" 0 "ok +tmpdir +$work/tmp\$" as_user smbdirect doctor
  expect "demo" 0 "^All came out as expected" as_user smbdirect demo
  expect "check, on the archive's spec/" 0 '"result":"holds"' \
    as_user smbdirect check --json --spec spec stalled-readers
  expect "prove" 0 '"proved":true' as_user smbdirect prove --json
  expect "prove, on a processor that Z3 lacks" 2 "^smbdirect: Z3's native library does not load" \
    as_user JAVA_OPTS=-Dos.arch=sparc smbdirect prove
  expect "doctor, with a read-only temporary directory" 1 "missing +z3 " \
    as_user JAVA_OPTS=-Djava.io.tmpdir=spec smbdirect doctor
  expect "run" 0 "" as_user smbdirect run --credits 2 --trace "$work/home/my traces"
  local validate=(smbdirect validate --json "$work/home/my traces"/*.jsonl)
  expect "validate" 0 '^\{"verdict":"conforms"' as_user "${validate[@]}"
  expect "its start-up cache is in the user's home" 0 '\.aot$' ls home/.cache/smbdirect/start
  expect "validate, with a read-only home" 0 '^\{"verdict":"conforms"' \
    as_user HOME="$installed" "${validate[@]}"
  expect "validate --html" 0 "^wrote " as_user "${validate[@]}" --html "$work/home/my report.html"
  expect "that page has the notice of its chart's library" 0 'Copyright .* Leon Sorokin' cat "home/my report.html"
  expect "validate, with another collector" 0 '^\{"verdict":"conforms"' \
    as_user env JAVA_TOOL_OPTIONS=-XX:+UseParallelGC "${validate[@]}"
  expect "a Java that does not start is no violation" 2 '^smbdirect: Java does not start' \
    as_user env JAVA_OPTS=-Xmx4gb "${validate[@]}"
  expect "a lesson" 0 'hands up 3,000 B' as_user smbdirect learn fragments
  expect "the lesson on a hang, whose capture is in a jar" 0 '"failed": both ends ran out of credits' \
    as_user smbdirect learn hang
  expect "nothing is left in the temporary directory" 0 "^$work/tmp\$" find "$work/tmp" -maxdepth 0 -empty
  expect "completion of a command" 0 '^validate$' completions vali
  expect "completion of an option" 0 '^--kernel$' completions limits --kern
  expect "a man page for each command" 0 '^of [1-9][0-9]+: none$' commands_without_a_page
  expect "the page of limits has its inputs" 0 'max\\-sge' cat "$installed/share/man/man1/smbdirect-limits.1"
  expect "licence, README and manual" 0 "Apache License" cat "$installed"/{LICENSE,README.md,docs/guides/install.md}
  expect "a notice for each jar of another project" 0 '^of [1-9][0-9]+: none$' jars_without_a_notice
}
