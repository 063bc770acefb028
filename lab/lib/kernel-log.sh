# shellcheck shell=bash
# Keeps the kernel's log of each boot, and judges it: a splat or a new taint is a failure.

# Modules that the lab has built are out of tree and unsigned.
readonly OUR_TAINTS=$(((1 << 12) | (1 << 13)))
readonly TAINT_LETTERS=PFSRMBUDAWCIOELKXTNJ
# It reports nothing, and makes any text a log that validate reads.
readonly LINE_OF_SMB='ksmbd: running'

# keep_kernel_log CONTROL DIRECTORY: after the guest has ended. A second boot's is dmesg-2.txt.
keep_kernel_log() {
  local control=$1 log=$2/dmesg.txt boot=1
  [[ -e $control/console.log ]] || return 0
  while [[ -e $log ]]; do
    log=$2/dmesg-$((++boot)).txt
  done
  if [[ -s $control/taint ]]; then
    mv "$control/dmesg" "$log"
    echo $(($(<"$control/taint") & ~$(<"$control/taint-at-boot") & ~OUR_TAINTS)) >>"$2/taints"
  else
    # A kernel's last words reach only the console.
    touch "$control/dmesg-so-far"
    tr -d '\r' <"$control/console.log" | awk '!seen[$0]++ || !/^\[/' "$control/dmesg-so-far" - >"$log"
  fi
  cat "$control/console.log" >>"$2/console.log"
  rm "$control/console.log"
}

forget_kernel_logs() {
  rm -f "$1"/{dmesg.txt,dmesg-[0-9]*.txt,taints,console.log}
}

# fault_with_splat LOG LINE: prints the known fault that fits the splat which begins there.
fault_with_splat() {
  local name pattern splat
  splat=$(awk -v first="$2" 'NR >= first { printf "%s ", $0; if (/<\/TASK>|end trace/ || NR > first + 99) exit }' "$1")
  while read -r name pattern; do
    [[ $pattern == - || ! $splat =~ $pattern ]] || { echo "$name" && return; }
  done < <(kernel_faults)
}

# validate refuses a log in which nothing concerns it, as after a soak that met no error. That is the only
# reason if one line of ksmbd's is enough for it to read the log.
has_nothing_to_judge() {
  local status=0
  [[ -s $1 ]] && ! grep -aq 'Call Trace' "$1" || return
  { cat "$1" && printf '\n%s\n' "$LINE_OF_SMB"; } | smbdirect validate - >/dev/null 2>&1 || status=$?
  [[ $status == [013] ]]
}

# judge_splats LOG: sets EXCUSED if one was expected.
judge_splats() {
  local log=$1 report status=0 kind function line text fault title
  report=$(smbdirect validate --json "$log" 2>&1 </dev/null) || status=$?
  if ((status == 2)) && has_nothing_to_judge "$log"; then
    pass "${log##*/} is judged" "$(wc -l <"$log") lines, with no splat and none of SMB Direct"
    return
  elif [[ $status != [013] ]]; then
    fail "${log##*/} is judged" "validate ended with status $status: $report"
    return
  fi
  pass "${log##*/} is judged" "$(wc -l <"$log") lines"
  while IFS=$'\t' read -r kind function line text; do
    title="no splat of the kind $kind in $function"
    fault=$(fault_with_splat "$log" "$line")
    if [[ -n $fault ]]; then
      EXCUSED=true
      fault_shows "$fault" "$title" "$text"
    elif [[ -n ${KERNEL_FAULT:-} && $(sed -n "${line}p" "$log") =~ $KERNEL_FAULT ]]; then
      EXCUSED=true
      record known "$title" "the scenario expects it"
    else
      fail "$title" "$text"
    fi
  done < <(jq --raw-output '.observations[] | select(.splat and .certainty == "shown")
    | [.splat, .function // "an unknown function", .line, .text] | @tsv' <<<"$report")
}

# Prints the letters of the taints in the directory.
new_taints() {
  local taint all=0 bit
  [[ ! -e $1/taints ]] || while read -r taint; do all=$((all | taint)); done <"$1/taints"
  for ((bit = 0; all >> bit; bit++)); do
    ((!(all >> bit & 1))) || printf %s "${TAINT_LETTERS:bit:1}"
  done
}

# check_kernel_logs DIRECTORY
check_kernel_logs() {
  local log taints EXCUSED=false title="the kernel has no new taint"
  for log in "$1"/dmesg.txt "$1"/dmesg-[0-9]*.txt; do
    [[ ! -e $log ]] || judge_splats "$log"
  done
  taints=$(new_taints "$1")
  if [[ -z $taints ]]; then
    [[ ! -e $1/taints ]] || pass "$title"
  elif $EXCUSED && [[ $taints =~ ^[BDW]+$ ]]; then
    record known "$title" "$taints, as after any splat"
  else
    fail "$title" "it has $taints"
  fi
}
