# shellcheck shell=bash disable=SC2034,SC2154 # The caller sets root, and reads the results.
# What the scripts of testing/ share.

# shellcheck source=dist/config/find-jdk.sh
. "$root/dist/config/find-jdk.sh"

# build MODULE SCOPE: builds testing/MODULE. Sets jdk, built to the module's target directory, and
# libraries to its class path in Maven's SCOPE. That leaves out jqwik, which PIT would start for every trial.
build() {
  jdk=$(find_jdk) || exit 2
  (cd "$root" && JAVA_HOME=$jdk MAVEN_OPTS="${MAVEN_OPTS:-} -Djansi.noreset=true --sun-misc-unsafe-memory-access=allow" \
    mvn -q -B -Dstyle.color=never -DskipTests -pl "testing/$1" -am package dependency:build-classpath \
    -Dmdep.outputFile=target/classpath -DincludeScope="$2" -DexcludeGroupIds=net.jqwik) >&2 || exit 2
  built=$root/testing/$1/target
  libraries=$(<"$built/classpath")
}
