/* SPDX-License-Identifier: BSD-2-Clause */
/* SHA-256 as FIPS 180-4 defines it. */
#include "base/sha256.h"

#include <endian.h>
#include <string.h>

enum { BLOCK_SIZE = 64, ROUNDS = 64, STATE_WORDS = 8 };

/* The fractions of the square roots of the first 8 primes, and the cube roots of the first 64. */
static const uint32_t initial_state[STATE_WORDS] = {
	0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
	0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
static const uint32_t round_constants[ROUNDS] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
	0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
	0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
	0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
	0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
	0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
	0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
	0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
	0xc67178f2,
};

static uint32_t rotate(uint32_t word, unsigned int bits)
{
	return word >> bits | word << (32 - bits);
}

static void expand(const uint8_t *block, uint32_t schedule[ROUNDS])
{
	memcpy(schedule, block, BLOCK_SIZE);
	for (int i = 0; i < 16; i++)
		schedule[i] = be32toh(schedule[i]);
	for (int i = 16; i < ROUNDS; i++) {
		uint32_t far = schedule[i - 15], near = schedule[i - 2];

		schedule[i] = schedule[i - 16] + schedule[i - 7];
		schedule[i] += rotate(far, 7) ^ rotate(far, 18) ^ far >> 3;
		schedule[i] += rotate(near, 17) ^ rotate(near, 19) ^ near >> 10;
	}
}

static void absorb(uint32_t state[STATE_WORDS], const uint8_t *block)
{
	enum { A, B, C, D, E, F, G, H };
	uint32_t schedule[ROUNDS], v[STATE_WORDS];

	expand(block, schedule);
	memcpy(v, state, sizeof(v));
	for (int i = 0; i < ROUNDS; i++) {
		uint32_t choice = (v[E] & v[F]) | (~v[E] & v[G]);
		uint32_t majority = (v[A] & v[B]) | (v[C] & (v[A] | v[B]));
		uint32_t sum = v[H] + choice + round_constants[i] + schedule[i] +
			       (rotate(v[E], 6) ^ rotate(v[E], 11) ^ rotate(v[E], 25));

		memmove(&v[B], &v[A], sizeof(v) - sizeof(*v));
		v[E] += sum;
		v[A] = sum + majority + (rotate(v[B], 2) ^ rotate(v[B], 13) ^ rotate(v[B], 22));
	}
	for (int i = 0; i < STATE_WORDS; i++)
		state[i] += v[i];
}

void sha256(const void *data, size_t size, uint8_t digest[SHA256_SIZE])
{
	uint64_t bits = htobe64((uint64_t)size * 8);
	uint8_t tail[2 * BLOCK_SIZE] = {};
	const uint8_t *bytes = data;
	uint32_t state[STATE_WORDS];
	size_t tail_size;

	memcpy(state, initial_state, sizeof(state));
	for (; size >= BLOCK_SIZE; size -= BLOCK_SIZE, bytes += BLOCK_SIZE)
		absorb(state, bytes);

	/* The rest, a one bit, zeros, and the length. */
	tail_size = size + 1 + sizeof(bits) > BLOCK_SIZE ? 2 * BLOCK_SIZE : BLOCK_SIZE;
	if (size)
		memcpy(tail, bytes, size);
	tail[size] = 0x80;
	memcpy(tail + tail_size - sizeof(bits), &bits, sizeof(bits));
	for (size_t done = 0; done < tail_size; done += BLOCK_SIZE)
		absorb(state, tail + done);

	for (int i = 0; i < STATE_WORDS; i++)
		state[i] = htobe32(state[i]);
	memcpy(digest, state, SHA256_SIZE);
}
