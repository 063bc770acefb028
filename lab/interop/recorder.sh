# shellcheck shell=bash disable=SC2034
SUMMARY="the in-kernel recorder against a capture, and on a ksmbd that grants too much"
LIMIT=3600

# shellcheck source=lab/interop/recorder/steps.sh
source "$LAB/interop/recorder/steps.sh"

# one_mount CREDITS signed|unsigned MOUNT_OPTION JOBS SIZE...
one_mount() {
  mount_cifs "$SERVER_ADDRESS" "$1" "$2" "$3"
  file_workload "$KSMBD_DIRECTORY" "${@:4}"
  unmount_cifs
}

# Long chains of Sends; RDMA Reads and Writes; and credits that run out.
three_mounts() {
  one_mount 255 signed rw 4 128K
  one_mount 255 unsigned rw 2 100 256K
  one_mount 10 signed rsize=8192,wsize=8192 4 32K
}

# recorded NAME COMMAND...: writes NAME.txt and NAME.pcap.
recorded() {
  start_capture
  recording "$@"
  stop_capture "$OUT/$1.pcap"
}

joined_mount() {
  mount_cifs "$SERVER_ADDRESS" 255 signed
  start_recorder joined --kprobes
  file_workload "$KSMBD_DIRECTORY" 2 32K
  unmount_cifs
  stop_recorder
}

tracing_is_untouched() {
  [[ -z $(ls /sys/kernel/tracing/instances) && -z $(cat /sys/kernel/tracing/dynamic_events) ]]
}

overrun_and_killed() {
  start_recorder overrun --buffer 8
  one_mount 255 signed rw 2 64K
  ! tracing_is_untouched || return
  kill -KILL "$RECORDER"
  await tracing_is_untouched
}

agree() {
  lab_java -cp "$CHECKOUT/cli/target/lib/*" \
    "$CHECKOUT/trace-validation/src/test/java/io/github/smbdirect/internal/evidence/recording/Agreement.java" "$OUT/$1.txt" "$OUT/$2.pcap"
}

usual_faults() {
  echo "$(late_receive) $(linux_faults)"
}

# With smbdirect.ko the two roles share the line that is edited.
over_grant() {
  local module=ksmbd file=fs/smb/server/transport_rdma.c guilty=grant-without-receive:listener built
  if in_guest test -d /sys/module/smbdirect; then
    module=smbdirect file=fs/smb/smbdirect/connection.c guilty+=" grant-without-receive:initiator"
  fi
  built=$(build_module "$module" sed -i -E '/packet->credits_granted =/s/\(/(1 + /' "$file")
  in_guest stop_ksmbd
  in_guest replace_module "$module" "$built"
  in_guest start_ksmbd
  check "over-grant: records a mount" in_guest recorded over-grant one_mount 255 signed rw 1 100
  expect_verdict "over-grant: the recording" "conforms $guilty $(usual_faults)" "$OUT/over-grant.txt"
  expect_verdict "over-grant: the capture" "conforms $(linux_faults)" "$OUT/over-grant.pcap"
  check_status 1 "over-grant: another run's capture does not agree" agree over-grant mounts
}

scenario() {
  local STEP_SECONDS=600
  in_guest start_ksmbd
  check "records three mounts" in_guest recorded mounts three_mounts
  expect_verdict "the recording" "conforms $(usual_faults)" "$OUT/mounts.txt"
  check "both ends' ledgers agree with the capture" agree mounts mounts
  check "records with kprobes from mid-connection" in_guest joined_mount
  expect_verdict "the late start" "inconclusive gap peer $(linux_faults)" "$OUT/joined.txt"
  check "records with too small a buffer, is killed, and leaves no probe" in_guest overrun_and_killed
  expect_verdict "the overrun" "inconclusive gap peer? $(usual_faults)" "$OUT/overrun.txt"
  over_grant
}
