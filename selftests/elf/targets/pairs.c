/* SPDX-License-Identifier: BSD-2-Clause */
/* A function whose argument only DWARF describes. */
struct pair {
	long first, second;
};

static __attribute__((noipa)) long inner(const struct pair *pair)
{
	return pair->first + pair->second;
}

int main(int count, char **words)
{
	return (int)inner(&(struct pair){ count, words[0][0] });
}
