# shellcheck shell=bash disable=SC2034
SUMMARY="the bugs of docs/reference/bugs.md that one mount or a short loop brings about"
PROVIDERS=(siw)

# Each function ends with 4 if it sees the marks of its fault.

small_send_size() {
  local status=0
  echo 1024 >/proc/fs/cifs/smbd_max_send_size
  mount_cifs "$SERVER_ADDRESS" 255 unsigned && unmount_cifs || status=1
  ((status == 0)) || ! logs 'invalid: max_fragmented_size' || status=4
  echo 1364 >/proc/fs/cifs/smbd_max_send_size
  return "$status"
}

# As a port scan does.
opened_and_closed() {
  local _ before
  before=$(ss --listening --tcp --numeric 'sport = :5445' | wc -l)
  for _ in {1..200}; do
    : 2>/dev/null <>"/dev/tcp/$SERVER_ADDRESS/5445" || break
  done
  sleep 1
  (($(ss --listening --tcp --numeric 'sport = :5445' | wc -l) == before)) || return 4
}

# request_mpa BYTES: opens $link, asks for peer-to-peer mode, and reads so much of the reply, which has 24.
request_mpa() {
  exec {link}<>"/dev/tcp/$SERVER_ADDRESS/5445"
  printf 'MPA ID Req Frame\x10\x02\0\x04\x80\x01\x80\x01' >&"$link"
  timeout 10 head -c "$1" <&"$link" >/dev/null
}

# Closing with bytes unread sends a reset.
reset_before_ready() {
  local link
  request_mpa 1 || return 2
  sleep 1
  exec {link}>&-
  sleep 2
  ! logs 'BUG at drivers/infiniband/core/iwcm' || return 4
}

# Each connection sends the ready-to-receive message, an empty RDMA Write, and closes.
closed_once_established() {
  local count link
  for ((count = 1; count <= 300; count++)); do
    request_mpa 24 || break
    printf '\0\x0e\xc1\x40\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0' >&"$link"
    exec {link}>&-
  done
  ((count <= 300)) || return 0
  echo "result: no reply to connection $count"
  echo w >/proc/sysrq-trigger
  logs siw_destroy_qp || return 2
  return 4
}

stopped_and_started() {
  local _
  for _ in {1..30}; do
    stop_ksmbd || true
    ! has_stopped_an_ended_thread || return 4
    start_ksmbd
  done
}

# Any server that greets with 20 letters will do, as one for mail does.
greeted_by_text() {
  start greeter socat "TCP-LISTEN:5445,bind=$SERVER_ADDRESS,reuseaddr" 'SYSTEM:echo this is no reply to an MPA request; sleep 5'
  await is_listening 5445
  start mount mount_cifs "$SERVER_ADDRESS" 255 unsigned
  within 30 await has_ended_or mount logs 'NULL pointer'
  sleep 1
  ! logs siw_cm_upcall || return 4
}

# The listener closes each connection once it is negotiated. The mount then fails while the client reconnects.
mounts_that_fail() {
  local _
  for _ in {1..60}; do
    mount_cifs "$HOST_ADDRESS" 255 unsigned 2>/dev/null || true
    ! logs 'BUG kmalloc-2k.*(Object corrupt|Poison)|(WARNING|RIP|KASAN).*timer' || return 4
  done
}

# The stale timer may fire before anything else notices it, and then the kernel panics.
fail_mounts() {
  local status=0
  in_guest mounts_that_fail || status=$?
  ((status != 125)) || ! grep -aq __run_timers "$CONTROL/console.log" || status=4
  return "$status"
}

scenario() {
  in_guest start_ksmbd
  check_fault small-offer 4 "a client that sends 1024 bytes at a time can mount" in_guest small_send_size
  check_crash 'listener-thread?' "ksmbd can be stopped and started 30 times" in_guest stopped_and_started
  reboot_guest
  in_guest start_ksmbd
  check_crash siw-early-reset "the listener outlives a connection that is reset before it is ready" in_guest reset_before_ready
  reboot_guest
  in_guest start_ksmbd
  check_crash 'teardown-deadlock?' "the listener outlives connections that close once they are established" in_guest closed_once_established
  reboot_guest
  in_guest start_ksmbd
  check_crash 'siw-lost-listener?' "the listener outlives connections that close at once" in_guest opened_and_closed
  reboot_guest
  check_crash siw-bad-reply "siw survives a listener that does not speak MPA" in_guest greeted_by_text
  reboot_guest
  # With no server behind it, the gateway is such a listener.
  start_gateway
  check_crash 'stale-timer?' "the client survives 60 mounts that fail" fail_mounts
}
