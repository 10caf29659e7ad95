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

# There are too many to offer before a few letters narrow them down.
_graft_kernel_functions() {
	((${#1} >= 3)) || return 0
	mapfile -t COMPREPLY < <(awk -v start="$1" \
		'$2 ~ /^[tT]$/ && index($3, start) == 1 && $3 !~ /\./ { print $3 }' /proc/kallsyms 2>/dev/null)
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
		_graft_words "trace run sites show --help --version" "$word"
		return
	fi
	# The shell breaks --flag=VALUE into three words.
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

	case $previous in
	--probe-api) _graft_words "pmu tracefs" "$word" ;;
	--xdp-mode) _graft_words "generic native" "$word" ;;
	--iface) _graft_words "$(ls /sys/class/net)" "$word" ;;
	-p | --pid) _graft_words "$(cd /proc && echo [0-9]*)" "$word" ;;
	--clang-path) _graft_files "$word" ;;
	-d | --duration | --buffer | --set | --hist | --record | --clang-opt) COMPREPLY=() ;;
	*)
		if [[ $word == -* ]]; then
			_graft_words "$("$command" "$verb" --help 2>/dev/null |
				sed -n 's/^  \(-.,\|   \) \(--[a-z-]*\).*/\2/p')" "$word"
		elif [[ $verb == trace || $verb == sites ]]; then
			_graft_kernel_functions "$word"
		else
			_graft_files "$word"
		fi
		;;
	esac
}

complete -F _graft graft
