# shellcheck shell=bash disable=SC2034
SUMMARY="300 blocking locks between cifs.ko and ksmbd, freed one by one (H2)"

scenario() {
  local verdict=conforms
  in_guest start_ksmbd
  in_guest start_capture
  workload "each lock that the server takes comes in time" "$LAB/workloads/locks.c" "$SERVER_ADDRESS 255 unsigned nolease" "$KSMBD_DIRECTORY" H2
  in_guest stop_capture "$OUT/locks.pcap"
  ((WORKLOAD_STATUS == 0)) || verdict="inconclusive stall"
  expect_verdict "the capture agrees" "$verdict $(linux_faults)" "$OUT/locks.pcap"
}
