# shellcheck shell=bash disable=SC2034
SUMMARY="the probe, from the host over iwarp, against ksmbd"
PROVIDERS=(siw)

# shellcheck source=lab/interop/probe/results.sh
source "$LAB/interop/probe/results.sh"

# docs/probe-results.md explains each of these.
faults_of_all_kernels() {
  cat <<'END'
data.one-byte-fragments fail: .*granted no credit .* with 255 of
data.train-ends-early fail: RemainingDataLength 0 in fragment 2 of 6: not dropped
data.remaining-wrong fail: RemainingDataLength 1 too high in fragment 2: not dropped
END
}

faults_of_6_12() {
  cat <<'END'
negotiate.basic fail: the usual request: the listener dropped the connection
negotiate.send-size-zero fail: .*MaxReceiveSize is 0,
negotiate.send-size-small fail: .*MaxReceiveSize is 127,
negotiate.short pass|fail: a request of 19 bytes: not dropped
negotiate.versions-above fail: .*after STATUS_NOT_SUPPORTED the listener answered
negotiate.versions-below fail: .*after STATUS_NOT_SUPPORTED the listener answered
negotiate.receive-size fail: control, MaxReceiveSize 128: the listener dropped
negotiate.fragmented-size fail: control, MaxFragmentedSize 131072: the listener dropped
negotiate.silence fail: no request: not dropped
data.offset-unaligned fail: DataOffset 23: the listener answered
data.keepalive-sent fail: .*no keepalive came
data.keepalive-ignored fail: .*no keepalive came
credits.withheld fail: no further credits: not dropped
credits.requested-zero fail: CreditsRequested 0: not dropped
END
}

faults_of_mainline() {
  cat <<'END'
negotiate.basic fail: .*MaxFragmentedSize is 130560,
negotiate.send-size-zero fail: .*MaxFragmentedSize is 16320,
negotiate.send-size-small fail: .*MaxFragmentedSize is 16320,
END
}

faults() {
  faults_of_all_kernels
  if kernel_at_least 7.0; then faults_of_mainline; else faults_of_6_12; fi
}

expected_as_user() {
  faults
  echo "data.varying-fragments fail: .*granted no credit .* with 16384 of"
  printf '%s fail: .*no reply came\n' offload.{write,read}-{17,31}
}

# A race, in cases whose first message needs more than the opening credits: it stops just where they end.
lost_first_refill() {
  cat <<'END'
data.moderate pass|fail: .*granted no credit .* with 10000 of
data.varying-fragments pass|fail: .*granted no credit .* with 1116 of
data.one-byte-fragments fail: .*granted no credit .* with (10|255) of
credits.one pass|fail: .*granted no credit .* with 1340 of
credits.ten pass|fail: .*granted no credit .* with 13400 of
credits.all-spent pass|fail: .*granted no credit .* after all 10 were spent
END
}

expected_without_credentials() {
  faults
  needing_credentials
  if kernel_at_least 7.0; then
    printf '%s not run: .*when nobody logs on\n' data.keepalive-{answered,sent,ignored}
    lost_first_refill
  fi
}

# The validator judges by the specification, and so is a second opinion on the listener. The
# initiator breaks rules on purpose.
validator_agrees() {
  local rules='last-credit negotiate-order oversize-send response-limits'
  ! kernel_at_least 7.0 || rules='last-credit response-limits'
  smbdirect validate --json "$OUT/user.pcapng" >"$OUT/user.pcapng.json" || true
  jq --raw-output '[.connections[].findings[] | select(.side == "listener") | .rule] | unique | join(" ")' \
    "$OUT/user.pcapng.json" | diff - <(echo "$rules")
}

scenario() {
  local ksmbd=127.0.0.1:$GUEST_RDMA_PORT
  in_guest start_ksmbd
  start anonymous keep_report anonymous smbdirect probe "$ksmbd"
  within 1200 check "the probe runs as a user" keep_report user probe_as_user "$ksmbd" --capture "$OUT/user.pcapng"
  within 600 finish anonymous
  expect_cases user 48 < <(expected_as_user)
  expect_cases anonymous 48 < <(expected_without_credentials)
  check "the capture convicts ksmbd of the expected rules" validator_agrees
}
