# shellcheck shell=bash disable=SC2034
SUMMARY="change notification, from Samba through our gateway, since ksmbd has none"
PROVIDERS=(siw)

scenario() {
  start_samba
  start_gateway
  workload "each watcher is told in time" "$LAB/workloads/notify.c" "$HOST_ADDRESS 255 unsigned" "$SAMBA_DIRECTORY"
}
