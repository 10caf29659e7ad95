/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts the structs of include/uapi into BTF, where a test can compare them with the kernel's. */
/* flags: -Iinclude/uapi */
#include <linux/bpf.h>
#include <linux/btf.h>

union bpf_iter_link_info a_bpf_iter_link_info;
union bpf_attr a_bpf_attr;
struct bpf_prog_info a_bpf_prog_info;
struct bpf_map_info a_bpf_map_info;
struct bpf_btf_info a_bpf_btf_info;
struct bpf_link_info a_bpf_link_info;
struct bpf_token_info a_bpf_token_info;
struct bpf_insn_array_value a_bpf_insn_array_value;
struct bpf_insn a_bpf_insn;
struct bpf_func_info a_bpf_func_info;
struct bpf_line_info a_bpf_line_info;
struct bpf_core_relo a_bpf_core_relo;
struct bpf_spin_lock a_bpf_spin_lock;
struct btf_header a_btf_header;
struct btf_type a_btf_type;
struct btf_enum a_btf_enum;
struct btf_enum64 a_btf_enum64;
struct btf_array a_btf_array;
struct btf_member a_btf_member;
struct btf_param a_btf_param;
struct btf_var a_btf_var;
struct btf_var_secinfo a_btf_var_secinfo;
struct btf_decl_tag a_btf_decl_tag;
