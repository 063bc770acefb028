# shellcheck shell=bash disable=SC2034
SUMMARY="some cases of the probe, on verbs, against ksmbd"

# shellcheck source=lab/interop/probe/results.sh
source "$LAB/interop/probe/results.sh"

# One case for each thing that the probe asks of a fabric, and one that ksmbd is known to fail.
CASES=(negotiate.credits-zero data.moderate data.short data.send-too-long credits.rationed
  offload.write-2 offload.read-2 negotiate.send-size-zero)

scenario() {
  in_guest start_ksmbd
  within 900 check "the probe runs" keep_report verbs in_guest probe_as_user "$SERVER_ADDRESS:${RDMA_PORTS[$PROVIDER]}" \
    --fabric verbs --pause 0.3 --timeout 60 "${CASES[@]/#/--case=}"
  expect_cases verbs "${#CASES[@]}" <<'END'
negotiate.send-size-zero small-offer fail: .*MaxFragmentedSize is 16320,
negotiate.send-size-zero lax-checks fail: .*MaxReceiveSize is 0,
END
}
