# shellcheck shell=bash disable=SC2034
# What a scenario can use on the host and in the guest alike.

# The two ends of the guest's veth pair.
readonly CLIENT_ADDRESS=192.0.2.1 SERVER_ADDRESS=192.0.2.2
# QEMU's user network, which leads nowhere but to the forwarded ports.
readonly GUEST_ADDRESS=10.0.2.15 HOST_ADDRESS=10.0.2.100
declare -rA RDMA_PORTS=([rxe]=445 [siw]=5445)
# Throwaway log-on, the same for ksmbd and Samba.
readonly SMB_SHARE=share SMB_USER=lab SMB_PASSWORD=lab-password
readonly CIFS_OPTIONS=rdma,vers=3.1.1,username=$SMB_USER,password=$SMB_PASSWORD
readonly KSMBD_DIRECTORY=/run/ksmbd-share MOUNT=/run/mount-point OTHER_MOUNT=/run/other-mount-point

# load_scenario FILE
load_scenario() {
  SCENARIO_FILE=$1
  SCENARIO=$(basename "$1" .sh)
  NEEDS="another --kernel"
  WIRE=plain
  AVOID=()
  PACKAGES=()
  SUMMARY=
  PROVIDERS=(rxe siw)
  QUICK_PROVIDER=siw
  LIMIT=1800
  KERNEL_FAULT=
  SAMBA_DIRECTORY=${OUT:-}/samba-share
  # shellcheck source=/dev/null
  source "$1" || die "cannot load the scenario ${1@Q}"
}

# kernel_at_least VERSION, such as 6.18
kernel_at_least() {
  printf '%s\n' "$1" "${RELEASE%%[!0-9.]*}" | sort --version-sort --check=quiet
}

# Java for short runs: the optimising compiler costs more than it gains, above all under emulation.
lab_java() {
  "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "-XX:ErrorFile=$OUT/jvm-crash.log" \
    --enable-native-access=ALL-UNNAMED "$@"
}

# The command as it was built before the scenario began.
smbdirect() {
  lab_java -jar "$CHECKOUT/cli/target/smbdirect.jar" "$@"
}
