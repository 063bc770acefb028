# shellcheck shell=bash
# Whether validate has a line form for each error and warning in the kernel's SMB Direct sources.

# Checks the kernel that has been chosen.
check_formats() {
  local samples=$SCRATCH/formats-$KERNEL_KIND sources place line unread count=0 status=0
  prepare_kernel base
  mkdir "$samples"
  mapfile -t sources < <(cd "$KERNEL_SOURCE" && find fs/smb -name '*.[ch]' \
    \( -path '*/smbdirect*' -o -name 'transport_rdma.*' \) | sort)
  ((${#sources[@]} > 0)) || die "$KERNEL_SOURCE has no source of SMB Direct"
  env -C "$KERNEL_SOURCE" perl "$LAB/lib/formats.pl" "${sources[@]}" >"$samples.tsv"
  while IFS=$'\t' read -r place line; do
    count=$((count + 1))
    printf '%s\n' "$LINE_OF_SMB" "$line" >"$samples/format-$count.txt"
  done <"$samples.tsv"
  ((count > 0)) || die "found no format in $KERNEL_SOURCE"
  printf '%s\n' "$LINE_OF_SMB" 'no kernel prints this line' >"$samples/control.txt"
  "$CHECKOUT/smbdirect" validate --json "$samples"/*.txt >"$samples.json" 2>"$samples.err" || status=$?
  [[ $status != 2 && -s $samples.json ]] || die "validate exited $status: $(<"$samples.err")"
  unread=$(jq -r '.observations[] | select(.kind == "skipped") | .text' "$samples.json")
  [[ $unread == */control.txt* ]] || die "validate's report does not name a file whose line has no form, so nothing can be checked"
  count=0
  while IFS=$'\t' read -r place line; do
    count=$((count + 1))
    if [[ $unread == *"/format-$count.txt"* ]]; then
      fail "$RELEASE $place has no line form: $line"
    else
      pass "$RELEASE $place: $line"
    fi
  done <"$samples.tsv"
}

# formats KIND...
formats() {
  prepare_scratch
  prepare_host base
  for KERNEL_KIND in "$@"; do
    check_formats
  done
  sum_up
}
