/* SPDX-License-Identifier: BSD-2-Clause */
/* .BTF.ext: the function, line and CO-RE records of each code section, in host order. */
#pragma once

#include <linux/bpf.h>

#include "base/scope.h"
#include "btf/types.h"

/* Records start with a struct bpf_func_info, bpf_line_info or bpf_core_relo, respectively. */
enum btf_ext_part { BTF_EXT_FUNCTIONS, BTF_EXT_LINES, BTF_EXT_CO_RE, BTF_EXT_PARTS };

/* The records of one ELF section. Each starts with its instruction's offset there, in bytes. */
struct btf_ext_block {
	uint32_t section_name; /* a string offset in the object's BTF */
	uint32_t count;
	void *records; /* aligned */
};

struct btf_ext_table {
	/* A multiple of 4, and at least the struct's size. It is 0 if the part is absent. */
	uint32_t record_size;
	struct btf_ext_block *items; /* vector_for_each() walks them */
	size_t count;
};

/*
 * A parsed .BTF.ext. Its type IDs and string offsets are unchecked until btf_ext_suits() is called.
 */
struct btf_ext {
	struct btf_ext_table tables[BTF_EXT_PARTS];
	void *data; /* the whole section in host order, which the tables point into */
	void *swapped_data;
	uint32_t size;
	bool big_endian; /* the order in which it was read, and will be written */
};

DEFINE_SCOPED(btf_ext_free_at, struct btf_ext, btf_ext__free)
#define auto_btf_ext scoped(btf_ext_free_at)

static inline void *btf_ext_record(const struct btf_ext_table *table,
				   const struct btf_ext_block *block, uint32_t index)
{
	return (char *)block->records + (size_t)index * table->record_size;
}

/* Copies and checks a section of either byte order and any alignment. */
int btf_ext_from_bytes(const void *data, size_t size, struct btf_ext **result, struct diag *diag);

/* Makes one from tables that the caller filled in host order, leaving out empty blocks. */
int btf_ext_from_tables(const struct btf_ext_table tables[BTF_EXT_PARTS], struct btf_ext **result,
			struct diag *diag);

/* The serialised form, `ext->size` bytes that the handle owns. NULL if memory ran out. */
const void *btf_ext_raw(struct btf_ext *ext, bool big_endian);

/*
 * These call `visit` on every type ID or string offset. A nonzero result stops them, and is
 * returned.
 */
typedef int (*btf_field_visitor)(uint32_t *field, void *context);
int btf_ext_visit_ids(struct btf_ext *ext, btf_field_visitor visit, void *context);
int btf_ext_visit_strings(struct btf_ext *ext, btf_field_visitor visit, void *context);

/* Whether `btf` has every type and string that the records refer to. */
bool btf_ext_suits(struct btf_ext *ext, const struct btf *btf);
