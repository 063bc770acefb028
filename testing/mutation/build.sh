# shellcheck shell=bash disable=SC2034,SC2154 # The caller sets root, and reads java.
# Builds the killers and the behaviours to replay. Sets java to the command that runs with them.

# shellcheck source=testing/build.sh
. "$root/testing/build.sh"
build mutation test
options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx512m "-Dbehaviours=$built/behaviours")
java=("$jdk/bin/java" "${options[@]}" -cp "$built/test-classes:$root/impl/core/target/classes:$libraries")

if [ ! -f "$built/behaviours" ] ||
  [ -n "$(find "$root/spec" "$root/model-check/src/main" "$root/trace-validation/src/test" -newer "$built/behaviours" -print -quit)" ]; then
  "${java[@]}" io.github.smbdirect.internal.mutation.Behaviours || exit 2
fi
