# shellcheck shell=bash disable=SC2034
# `lab/run try`: runs the same scenarios without and with some patches, and says what changed.

readonly TRY_SCENARIOS=(cifs-ksmbd locks)

# baseline_key ENTRY RUN: names all that the result of a run depends on.
baseline_key() {
  {
    printf '%s\n' "$@" "$RELEASE" "$CPUS" "$TIMEOUT" "$APPEND" "$MOUNT_OPTIONS"
    env | sed -nE '/^(XFSTESTS|EXPLORE_|LINUX_MODEL)/p' | sort
    find -L "$LAB" -path "$LAB/target" -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 cat
    cat "$(scenario_file "${2%:*}")" "${WORKLOADS[@]}" "$KERNEL_IMAGE" "$CHECKOUT"/cli/target/{,lib/}smbdirect*.jar
    [[ $KERNEL_KIND != tree ]] || find "$KERNEL/$FLAVOUR" -name '*.ko' -printf '%l\0' | LC_ALL=C sort -z | xargs -0 -r stat -c '%n %s %y'
  } | sha256sum | cut -d ' ' -f 1
}

# baseline ENTRY RUN: like run_scenario, but from the cache if nothing has changed since.
baseline() {
  local name key kept
  name=$(run_name "$2")
  key=$(baseline_key "$@")
  kept=$CACHE/baselines/$RELEASE/$name-$1
  if ! $FRESH && [[ -e $kept/key-$key ]]; then
    say "$name without the patches is in the cache"
    rm -rf "${RESULTS:?}/$name"
    cp -r "$kept" "$RESULTS/$name"
    cat "$RESULTS/$name/results.tsv" >>"$TALLY"
    return
  fi
  run_scenario "$@"
  # Either may be chance, and would then hide a regression, or make one up, in every later try.
  ! grep -Eq '^(FAILED|fixed)' "$RESULTS/$name/results.tsv" || return 0
  rm -rf "$kept"
  mkdir -p "${kept%/*}"
  cp -r "$RESULTS/$name" "$kept"
  touch "$kept/key-$key"
}

# play_side before|after FUNCTION ENTRY RUN...
play_side() {
  local RESULTS=$TRY_OUT/$1 TALLY=$TRY_OUT/$1.tsv
  : >"$TALLY"
  mkdir "$RESULTS"
  # In the background, since bash would keep a signal waiting until a foreground job has ended.
  side_by_side 2 "${@:2}" >"$TRY_OUT/$1.log" &
  wait $!
}

# No earlier report may pass for that of a try which fails on the way.
clear_results() {
  local side
  for side in before after; do
    [[ ! -e $TRY_OUT/$side || -e $TRY_OUT/$side.tsv ]] || die "$TRY_OUT/$side is in the way, and not from an earlier try"
  done
  rm -rf "$TRY_OUT"/{before,after}{,.log,.tsv} "$TRY_OUT/changes.txt" "$1"
  mkdir -p "$TRY_OUT" || die "cannot write to $TRY_OUT"
}

compare_traffic() {
  local after before name page
  for after in "$TRY_OUT"/after/*/*.pcap{,ng}; do
    name=${after#"$TRY_OUT"/after/}
    before=$TRY_OUT/before/$name
    [[ -e $before && -e $after ]] || continue
    page=${after%.*}.compare
    echo "traffic of $name, in $(shown "$page").html:"
    env -C "$TRY_OUT" "$CHECKOUT/smbdirect" compare --html "$page.html" "before/$name" "after/$name" >"$page.txt" 2>&1 || true
    awk -v RS= 'NR == 2' "$page.txt" | sed 's/^/    /'
  done
}

# Writes validate's page for each patched run with a failed check, from its logs and captures.
draw_failures() {
  local run evidence
  for run in "$TRY_OUT"/after/*/; do
    grep -qs ^FAILED "$run/results.tsv" || continue
    mapfile -t evidence < <(find "$run" -type f \( -name 'dmesg*.txt' -o -name '*.pcap' -o -name '*.pcapng' \) ! -empty -printf '%P\n' | sort)
    ((${#evidence[@]} > 0)) || continue
    env -C "$run" "$CHECKOUT/smbdirect" validate --html report.html -- "${evidence[@]}" >"$run/report.txt" 2>&1 || true
    [[ ! -e $run/report.html ]] || echo "what the patched kernel logged and sent is judged in $(shown "${run}report.html")"
  done
}

# changes FILTER: gives the filter each check with its change.
changes() {
  jq --null-input --raw-output -L "$LAB/lib" --rawfile before "$TRY_OUT/before.tsv" --rawfile after "$TRY_OUT/after.tsv" \
    --arg completes "$COMPLETES" "include \"changes\"; changes(\$before; \$after; \$completes) | $1"
}

# is_used MODULE: whether the patched guests use it. If not, any patch to it would be called harmless.
is_used() {
  case $1 in
    siw | rdma_rxe) [[ "${TRY_RUNS[*]} " == *":${1#rdma_} "* ]] ;;
    cifs) grep -aqr --include='dmesg*.txt' 'CIFS: Attempting to mount' "$TRY_OUT/after" ;;
    ksmbd) [[ -n $(find "$TRY_OUT/after" -name ksmbd.log) ]] ;;
    smbdirect) is_used cifs || is_used ksmbd ;;
  esac
}

# unused_modules PATTERN: prints those that the patches change, of the modules that match it.
unused_modules() {
  local module
  for module in "${TOUCHED[@]}"; do
    [[ ! $module =~ $1 ]] || is_used "$module" || echo "$module"
  done
}

# Exits with try's status.
report_changes() {
  local junit=$1 regressed failing unused
  compare_traffic
  draw_failures
  changes as_junit >"$junit"
  say "the files are in $(shown "$TRY_OUT"), and the JUnit report is $(shown "$junit")"
  changes as_text | tee "$TRY_OUT/changes.txt"
  regressed=$(changes 'count("regressed")')
  failing=$(changes 'map(select(still_failing)) | length')
  unused=$(unused_modules .)
  ERROR_STATUS=1
  ((regressed == 0)) || exit 1
  ((failing == 0)) || { say "what fails both times says nothing of the patches" && exit 3; }
  [[ -z $unused ]] || { say "the patches change ${unused//$'\n'/ and }, which none of the runs used" && exit 3; }
}

try() {
  local entry=scenario junit='' names=() patches=() unused TRY_RUNS FRESH=false TRY_OUT=${OUT_OPTION:-$LAB/target/try}
  while (($# > 0)); do
    case $1 in
      --quick) entry=quick ;;
      --fresh) FRESH=true ;;
      --with | --junit)
        [[ -n ${2:-} ]] || die "$1 needs a value; see lab/run --help"
        if [[ $1 == --with ]]; then names+=("$2"); else junit=$(readlink -m -- "$2"); fi
        shift
        ;;
      -?*) die "try takes --with, --quick, --fresh and --junit, not ${1@Q}; other options go before the command" ;;
      *) patches+=("$1") ;;
    esac
    shift
  done
  ((${#patches[@]} > 0)) || die "try needs a patch, such as: lab/run --kernel mainline try fix.patch"
  [[ -z $junit || (-w ${junit%/*}/ && ! -d $junit) ]] || die "cannot write ${junit@Q}"
  [[ ${#names[@]} != 0 || ${#WORKLOADS[@]} != 0 ]] || names=("${TRY_SCENARIOS[@]}")
  [[ $entry != quick || ${names[*]} != "${TRY_SCENARIOS[*]}" ]] || names=("${TRY_SCENARIOS[0]}")
  select_runs TRY_RUNS "$entry" "${names[@]}"
  prepare_scratch
  # Status 1 is for a regression alone.
  ERROR_STATUS=2
  junit=${junit:-$TRY_OUT/junit.xml}
  clear_results "$junit"
  install_packages git
  split_patches "${patches[@]}"
  prepare_scenarios "${TRY_RUNS[@]}"
  apply_patches
  # For a provider that is known before the runs, which take long.
  unused=$(unused_modules 'siw|rxe')
  [[ -z $unused ]] || die "the patches change ${unused//$'\n'/ and }, and none of the chosen runs uses it"
  build_patched "$SCRATCH/patched"
  (($(nproc) >= 4 || ${#TRY_RUNS[@]} == 1)) || CPUS=${CPUS:-1}
  play_side before baseline "$entry" "${TRY_RUNS[@]}"
  say "now with the patched ${TOUCHED[*]}"
  MODULES=$SCRATCH/patched KERNEL_SOURCE=$PATCHED play_side after run_scenario "$entry" "${TRY_RUNS[@]}"
  report_changes "$junit"
}
