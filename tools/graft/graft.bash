# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Completion for graft. Flags come from its own --help, so the two cannot drift apart.

_graft_words() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_graft_files() {
	compopt -o filenames 2>/dev/null
	mapfile -t COMPREPLY < <(compgen -f -- "$1")
}

# Completes the point of a specification, or after it a parameter or field, from `graft list`.
_graft_specification() {
	local command=$1 word=$2 line=${COMP_LINE:0:COMP_POINT} text settings='' start name
	local -a names

	# Inside quotes the word is all that follows them. Outside, the shell breaks it at ':' and '='.
	text=${line##* }
	[[ $line != *[\'\"]"$word" ]] || text=$word
	[[ $text != *\;* ]] || settings="${text%;*};"
	text=${text##*;}
	if [[ $text == *\ * ]]; then
		start=${text##*[^[:alnum:]_]}
		name=${text%% *}
		name=${name##*=}
		mapfile -t names < <("$command" list --json "$settings${name%\%return}" 2>/dev/null |
			grep -o '"name":"[^"]*' | cut -d'"' -f4)
	else
		start=${text##*[=,]}
		# The kernel has too many to offer before a few letters narrow them down.
		[[ $settings ]] || ((${#start} >= 3)) || return 0
		mapfile -t names < <("$command" list --json "$settings$start*" 2>/dev/null | cut -d'"' -f4)
		[[ $settings ]] || names+=(profile:99hz)
	fi
	COMPREPLY=()
	for name in "${names[@]}"; do
		# A traced file chooses these names, so none that means something to the shell is offered.
		[[ $name == "$start"* && $name != *[^[:alnum:]_.:/-]* ]] || continue
		COMPREPLY+=("$word${name:${#start}}")
	done
}

_graft() {
	local command=$1 word=$2 previous=$3 verb=${COMP_WORDS[1]} index

	for ((index = 2; index < COMP_CWORD; index++)); do
		[[ ${COMP_WORDS[index]} == -- ]] || continue
		if ((index + 1 == COMP_CWORD)); then
			mapfile -t COMPREPLY < <(compgen -c -- "$word")
		else
			_graft_files "$word"
		fi
		return
	done

	if ((COMP_CWORD == 1)) || [[ $verb == help ]]; then
		_graft_words "trace run list sites show check --help --version" "$word"
		return
	fi
	# The shell breaks --flag=VALUE into three words.
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

	case $previous in
	--probe-api) _graft_words "pmu tracefs" "$word" ;;
	--xdp-mode) _graft_words "generic native" "$word" ;;
	--iface) _graft_words "$(ls /sys/class/net)" "$word" ;;
	-p | --pid) _graft_words "$(cd /proc && echo [0-9]*)" "$word" ;;
	--clang-path | --flame | --kernel | --min-btf) _graft_files "$word" ;;
	-d | --duration | -i | --interval | --top | --table-size | --buffer) COMPREPLY=() ;;
	--set | --hist | --record | --clang-opt) COMPREPLY=() ;;
	*)
		if [[ $word == -* ]]; then
			_graft_words "$("$command" "$verb" --help 2>/dev/null |
				sed -n 's/^  \(-.,\|   \) \(--[a-z-]*\).*/\2/p')" "$word"
		elif [[ $verb == trace || $verb == list || $verb == sites ]]; then
			_graft_specification "$command" "$word"
		else
			_graft_files "$word"
		fi
		;;
	esac
}

complete -F _graft graft
