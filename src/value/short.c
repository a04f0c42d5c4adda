/*
 * short.c
 *		The choice of an instruction set for short numbers, and the powers of ten that all share.
 */
#include "value/short.h"

const ShortLayer *const short_layers[] = {
#if defined(__x86_64__)
	&short_avx512,
	&short_avx2,
#elif __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
	&short_generic,
#endif
	NULL,
};

const ShortLayer *
short_layer(void)
{
	static const ShortLayer *const *chosen;

	if (chosen == NULL)
		for (chosen = short_layers; *chosen != NULL && !(*chosen)->available();)
			chosen++;
	return *chosen;
}

/* A power is worked out to this many bits, of which the steps from 1 spoil the last dozen. */
#define POWER_BITS 120

/* Fills the table from its middle, upwards or downwards. */
static void
fill_powers(ShortPower *power, int direction)
{
	const int tail_bits = POWER_BITS - SHORT_HEAD_BITS;
	UnsignedWide bits = (UnsignedWide) 1 << (POWER_BITS - 1);
	double unit = 1.0 / (1 << (SHORT_HEAD_BITS - 1)); /* of the head's last bit */

	for (int step = 0; step <= SHORT_MOST_POWER; step++, power += direction)
	{
		UnsignedWide tail = bits & (((UnsignedWide) 1 << tail_bits) - 1);

		power->head = (double) (int64_t) (bits >> tail_bits) * unit;
		power->tail = (double) tail / (double) ((UnsignedWide) 1 << tail_bits) * unit;
		bits = direction > 0 ? bits * 10 : bits * 16 / 10;
		unit = direction > 0 ? unit : unit / 16;
		for (; bits >> POWER_BITS != 0; bits >>= 1)
			unit *= 2;
	}
}

const ShortPower *
short_powers(void)
{
	static ShortPower powers[SHORT_POWERS];

	if (powers[0].head == 0)
	{
		fill_powers(powers + SHORT_MOST_POWER, 1);
		fill_powers(powers + SHORT_MOST_POWER, -1);
	}
	return powers;
}
