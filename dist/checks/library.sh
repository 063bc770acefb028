# shellcheck shell=bash disable=SC2154 # dist/test sets checkout, jdk, version and work.
# The library: a separate Maven project builds and runs the example of docs/guides/library.md.

# A local repository that shares the user's downloads through links, but not our group.
make_repository() {
  local part=. next entry module stem
  for next in io github smbdirect; do
    mkdir -p "repository/$part/$next"
    for entry in "$HOME/.m2/repository/$part"/*; do
      if [ -d "$entry" ] && [ "${entry##*/}" != "$next" ]; then
        ln -s "$entry" "repository/$part"
      fi
    done
    part+=/$next
  done
  install -D "$checkout/pom.xml" "repository/$part/smbdirect-parent/$version/smbdirect-parent-$version.pom"
  for module in core iwarp verbs smb; do
    built "$(jar_of $module -javadoc)"
    stem=repository/$part/smbdirect-$module/$version/smbdirect-$module-$version
    install -D "$checkout/impl/$module/pom.xml" "$stem.pom"
    install "$(jar_of $module)" "$stem.jar"
  done
}

jar_of() { echo "$checkout/impl/$1/target/smbdirect-$1-$version${2:-}.jar"; }

# from_manual PATTERN: the Java block of the library's page that has such a line.
from_manual() {
  awk -v pattern="$1" '
    /^```/ { if (found) { printf "%s", block; exit }; inside = /java/; block = ""; next }
    inside { block = block $0 "\n"; if ($0 ~ pattern) found = 1 }
    END { exit !found }' "$checkout/docs/guides/library.md"
}

run_java() { timeout --verbose 300 "$jdk/bin/java" -XX:TieredStopAtLevel=1 "$@"; }

build_project() {
  local slf4j
  slf4j=$(sed -n '/slf4j-bom/{n;s|.*<version>\(.*\)</version>|\1|p;}' "$checkout/pom.xml")
  mkdir -p project/src/main/java
  cp "$checkout/dist/example/pom.xml" project
  from_manual '^void main' >project/src/main/java/Example.java
  JAVA_HOME=$jdk MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn -B -ntp -f project "-Dmaven.repo.local=$work/repository" compile dependency:copy-dependencies \
    dependency:copy "-Dartifact=org.slf4j:slf4j-simple:$slf4j" || return
  mkdir logger
  mv project/target/dependency/slf4j-simple-*.jar logger
}

dependencies() { (cd project/target/dependency && echo ./*.jar | sed 's|\./||g; s|-[0-9][^ ]*||g'); }

# A module cannot hold a compact source file, so the example gets a package and a class.
run_as_module() {
  mkdir -p module/example
  from_manual '^module ' >module/module-info.java
  {
    echo "package example; import module java.base;"
    from_manual '^void main' | sed 's/^void main/public class Example { &/'
    echo "}"
  } >module/example/Example.java
  "$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -p project/target/dependency -d module/classes \
    module/module-info.java module/example/Example.java &&
    run_java -p module/classes:project/target/dependency -m example/example.Example
}

exports_of() {
  "$jdk/bin/jar" -J-XX:TieredStopAtLevel=1 --describe-module --file "$(jar_of "$1")" |
    sed -n 's/^\(qualified \)\?\(exports\|opens\) //p' | paste -sd ' '
}

# documented MODULE CLASS: the class has its source and its page, and nothing internal has a page.
documented() {
  local sources pages
  sources=$("$jdk/bin/jar" -tf "$(jar_of "$1" -sources)")
  pages=$("$jdk/bin/jar" -tf "$(jar_of "$1" -javadoc)")
  grep "/$2.java" <<<"$sources" && ! grep /internal/ <<<"$pages" && grep "/$2.html" <<<"$pages"
}

try_library() {
  local ours=io.github.smbdirect module class exports
  make_repository
  expect "a separate project compiles the manual's example" 0 "BUILD SUCCESS" build_project
  expect "it gets the transport and no TLA+ tool" 0 \
    '^jspecify slf4j-api smbdirect-core smbdirect-iwarp$' dependencies
  local example=(-cp 'project/target/classes:project/target/dependency/*:logger/*' Example)
  expect "the example runs" 0 '^hello$' run_java "${example[@]}"
  expect "it logs through SLF4J" 0 "DEBUG $ours.Connection .* ended .*rdmaBytesWritten=6" \
    run_java -Dorg.slf4j.simpleLogger.defaultLogLevel=debug "${example[@]}"
  expect "it runs as a module" 0 '^hello$' run_as_module
  while read -r module class exports; do
    expect "$module exports only its API" 0 "^$exports\$" exports_of "$module"
    expect "$module has sources and Javadoc" 0 "$class.html" documented "$module" "$class"
  done <<END
core Connection $ours $ours.fabric $ours.sim $ours.internal.support to $ours.iwarp $ours.verbs
iwarp IwarpFabric $ours.iwarp
verbs VerbsFabric $ours.verbs
smb SmbDirectTransport $ours.smbj
END
}
