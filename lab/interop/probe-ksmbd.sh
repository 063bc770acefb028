# shellcheck shell=bash disable=SC2034
SUMMARY="the probe, from the host over iwarp, against ksmbd"
PROVIDERS=(siw)
AVOID=(teardown-deadlock siw-lost-listener)

# shellcheck source=lab/interop/probe/results.sh
source "$LAB/interop/probe/results.sh"

# Each case, the fault of lab/known-faults that fails it, and what is seen. In Linux 6.12:
# - smb_direct_check_recvmsg refuses the least lawful sizes.
# - smb_direct_prepare has no floor of 128, and takes the sending of a failure response for success.
# - recv_done checks neither DataOffset nor CreditsRequested. By the source, its disconnect over a
#   short request does nothing until ESTABLISHED has been handled.
# In both kernels, the receive handler keeps no count of the bytes that a train owes.
faults() {
  cat <<'END'
data.one-byte-fragments B4 fail: .*granted no credit .* with 255 of
data.train-ends-early train-uncounted fail: RemainingDataLength 0 in fragment 2 of 6: not dropped
data.remaining-wrong train-uncounted fail: RemainingDataLength 1 too high in fragment 2: not dropped
negotiate.basic small-offer fail: .*MaxFragmentedSize is 130560,
negotiate.send-size-zero small-offer fail: .*MaxFragmentedSize is 16320,
negotiate.send-size-small small-offer fail: .*MaxFragmentedSize is 16320,
negotiate.basic strict-negotiation fail: the usual request: the listener dropped the connection
negotiate.receive-size strict-negotiation fail: control, MaxReceiveSize 128: the listener dropped
negotiate.fragmented-size strict-negotiation fail: control, MaxFragmentedSize 131072: the listener dropped
negotiate.send-size-zero lax-checks fail: .*MaxReceiveSize is 0,
negotiate.send-size-small lax-checks fail: .*MaxReceiveSize is 127,
negotiate.short lax-checks? fail: a request of 19 bytes: not dropped
negotiate.versions-above lax-checks fail: .*after STATUS_NOT_SUPPORTED the listener answered
negotiate.versions-below lax-checks fail: .*after STATUS_NOT_SUPPORTED the listener answered
data.offset-unaligned lax-checks fail: DataOffset 23: the listener answered
credits.requested-zero lax-checks fail: CreditsRequested 0: not dropped
negotiate.silence no-idle-timer fail: no request: not dropped
data.keepalive-sent no-idle-timer fail: .*no keepalive came
data.keepalive-ignored no-idle-timer fail: .*no keepalive came
credits.withheld no-idle-timer fail: no further credits: not dropped
END
}

expected_as_user() {
  faults
  echo "data.varying-fragments B4 fail: .*granted no credit .* with 16384 of"
  printf '%s B7 fail: .*no reply came.*B7\n' offload.{write,read}-{17,31}
}

# The first message of these needs more than the opening credits, and may stop just where they end.
opening_stalls() {
  cat <<'END'
data.moderate opening-stall? fail: .*granted no credit .* with 10000 of
data.varying-fragments opening-stall? fail: .*granted no credit .* with 1116 of
data.one-byte-fragments opening-stall? fail: .*granted no credit .* with 10 of
credits.one opening-stall? fail: .*granted no credit .* with 1340 of
credits.ten opening-stall? fail: .*granted no credit .* with 13400 of
credits.all-spent opening-stall? fail: .*granted no credit .* after all 10 were spent
END
}

expected_without_credentials() {
  faults
  needing_credentials
  opening_stalls
  ! kernel_at_least 7.0 || printf '%s - not run: .*when nobody logs on\n' data.keepalive-{answered,sent,ignored}
}

# The validator judges by the specification, and so is a second opinion on the listener. The initiator
# breaks rules on purpose.
check_rules() {
  local rule broken
  local -A faults=([response-limits]=small-offer [negotiate-order]=lax-checks [oversize-send]=lax-checks)
  kernel_has small-offer || faults[response-limits]=lax-checks
  smbdirect validate --json "$OUT/user.pcapng" >"$OUT/user.pcapng.json" || (($? != 2))
  broken=$(jq --raw-output '[.connections[].findings[] | select(.side == "listener") | .rule] | unique[]' "$OUT/user.pcapng.json")
  for rule in $(printf '%s\n' "${!faults[@]}" "$broken" | sort -u); do
    if [[ " $(linux_faults listener)" == *" $rule:"* ]]; then
      continue
    elif [[ -z ${faults[$rule]:-} ]]; then
      fail "ksmbd keeps the rule $rule"
    elif grep -qx -- "$rule" <<<"$broken"; then
      fault_shows "${faults[$rule]}" "ksmbd keeps the rule $rule"
    else
      fault_is_absent "${faults[$rule]}" "ksmbd keeps the rule $rule"
    fi
  done
}

scenario() {
  local ksmbd=127.0.0.1:$GUEST_RDMA_PORT
  in_guest start_ksmbd
  start anonymous keep_report anonymous smbdirect probe "$ksmbd"
  within 1200 check "the probe runs as a user" keep_report user probe_as_user "$ksmbd" --capture "$OUT/user.pcapng"
  within 600 finish anonymous
  expect_cases user 48 < <(expected_as_user)
  expect_cases anonymous 48 < <(expected_without_credentials)
  check_rules
}
