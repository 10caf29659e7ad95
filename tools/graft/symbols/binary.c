/* SPDX-License-Identifier: BSD-2-Clause */
/* Symbols of user programs, through libdw. */
#include "symbols/binary.h"

#include "support/libdw.h"
#include "support/messages.h"
#include "support/text.h"

#ifdef GRAFT_NO_DWARF

struct binary *binary_identify(const char *path)
{
	struct binary *binary = checked(calloc(1, sizeof(*binary)));
	static bool told;

	if (!told)
		notice("user frames have no names: this graft was built without libdw");
	told = true;
	binary->path = lasting_text("%s", path);
	return binary;
}

struct frame binary_frame(struct binary *binary, uint64_t offset)
{
	return (struct frame){ .offset = offset, .binary = binary->path };
}

#else

struct binary *binary_identify(const char *path)
{
	struct binary *binary = checked(calloc(1, sizeof(*binary)));
	const unsigned char *build_id;
	GElf_Addr address;
	scoped(module_close) struct module module = module_open(path);
	int size = module.handle ? dw.dwfl_module_build_id(module.handle, &build_id, &address) : 0;

	binary->path = lasting_text("%s", path);
	binary->readable = module.handle;
	if (size > 0)
		memcpy(binary->build_id, build_id, MIN((size_t)size, sizeof(binary->build_id)));
	return binary;
}

/* Where libdw has put this offset of the file, or 0. */
static uint64_t address_of(Dwfl_Module *module, uint64_t offset)
{
	GElf_Addr bias;
	Elf *elf = dw.dwfl_module_getelf(module, &bias);
	GElf_Phdr segment;

	for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
			return offset - segment.p_offset + segment.p_vaddr + bias;
	return 0;
}

struct frame binary_frame(struct binary *binary, uint64_t offset)
{
	struct frame frame = { .offset = offset, .binary = binary->path };
	uint64_t address;
	GElf_Off within;
	GElf_Sym symbol;
	const char *name;

	if (!binary->module)
		binary->module = module_open(binary->path).handle;
	address = binary->module ? address_of(binary->module, offset) : 0;
	name = address ? dw.dwfl_module_addrinfo(binary->module, address, &within, &symbol, NULL,
						 NULL, NULL)
		       : NULL;
	/* A symbol without a size is only the nearest label before code that has no name. */
	if (name && symbol.st_size) {
		frame.function = name;
		frame.offset = within;
	}
	return frame;
}

#endif
