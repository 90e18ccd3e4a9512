# shellcheck shell=bash
# Completion for scenedbg. The options and commands come from --help, and the scenes from the file.

_scenedbg_scenes() {
    "$1" --json --no-notes "$2" -e 'info scenes' 2>/dev/null </dev/null | grep -oE '"name":"[A-Za-z0-9_]+"' | cut -d'"' -f4
}

_scenedbg() {
    local program=$1 typed=$2 previous=$3 usage value offers=
    usage=$("$program" --help 2>/dev/null)
    value=$(awk -v option="$previous" '/^  -/ && ($1 == option "," || $1 == option || $2 == option) {
        split(substr($0, 3), columns, "  "); print substr(columns[1], match(columns[1], / [^-]/) ? RSTART + 1 : 99) }' <<<"$usage")

    if [[ $value == *'|'* ]]; then
        offers=${value//|/ }
    elif [[ $typed == -* ]]; then
        offers=$(grep -E "^  -|^ +scenedbg ${COMP_WORDS[1]//[^a-z]/_} " <<<"$usage" | grep -oE -- '--[a-z-]+')
    elif [[ $COMP_CWORD == 1 ]]; then
        offers="$(awk '$1 == "scenedbg" { print $2 }' <<<"$usage")"
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$typed")
    elif [[ -z $value && -f $previous && ($COMP_CWORD == 2 || ${COMP_WORDS[1]} == disasm) ]]; then
        offers=$(_scenedbg_scenes "$program" "$previous")
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$offers" -- "$typed")
}

complete -o default -F _scenedbg scenedbg
