# shellcheck shell=bash
# Completes spuvis-cli from its own --help, so that the two never disagree. Anything else is a file's name.

_spuvis_cli_help() {
    LC_ALL=C "${COMP_WORDS[0]}" "$@" --help 2>/dev/null
}

_spuvis_cli() {
    local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words=
    # Bash splits --cpu=edp into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)); then
        words="--help --version $(_spuvis_cli_help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p')"
    elif [[ $current == -* ]]; then
        words=$(_spuvis_cli_help "${COMP_WORDS[1]}" | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
    elif [[ $option == --* ]]; then
        words=$(_spuvis_cli_help "${COMP_WORDS[1]}" | grep -F -e " $option=" | grep -oE '[a-z-]+(\|[a-z-]+)+' |
            tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _spuvis_cli spuvis-cli
