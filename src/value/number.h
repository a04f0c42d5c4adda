/*
 * number.h
 *		Fast parsers for the common spellings of numbers.  Needs no server.
 *
 * Each gives exactly what PostgreSQL's input function would, or returns false: that says only that
 * the field needs the general path, not that it is bad.  They read past the end of the field.
 */
#ifndef HIVE_VALUE_NUMBER_H
#define HIVE_VALUE_NUMBER_H

#include "portable.h"

static const uint64_t number_powers_of_ten[20] = {
	UINT64_C(1),
	UINT64_C(10),
	UINT64_C(100),
	UINT64_C(1000),
	UINT64_C(10000),
	UINT64_C(100000),
	UINT64_C(1000000),
	UINT64_C(10000000),
	UINT64_C(100000000),
	UINT64_C(1000000000),
	UINT64_C(10000000000),
	UINT64_C(100000000000),
	UINT64_C(1000000000000),
	UINT64_C(10000000000000),
	UINT64_C(100000000000000),
	UINT64_C(1000000000000000),
	UINT64_C(10000000000000000),
	UINT64_C(100000000000000000),
	UINT64_C(1000000000000000000),
	UINT64_C(10000000000000000000),
};

/* All that a double holds exactly. */
static const double number_double_powers[23] = {1e0,  1e1,	1e2,  1e3,	1e4,  1e5,	1e6,  1e7,
												1e8,  1e9,	1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
												1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The first 64 bits of every twentieth power of ten, from 1e-340 to 1e300. */
#define NUMBER_LEAST_POWER (-340)
static const uint64_t number_far_powers[33] = {
	UINT64_C(0xBAAEE17FA23EBF76), UINT64_C(0xFD00B897478238D0), UINT64_C(0xAB70FE17C79AC6CA),
	UINT64_C(0xE858AD248F5C22C9), UINT64_C(0x9D71AC8FADA6C9B5), UINT64_C(0xD5605FCDCF32E1D6),
	UINT64_C(0x9096EA6F3848984F), UINT64_C(0xC3F490AA77BD60FC), UINT64_C(0x84C8D4DFD2C63F3B),
	UINT64_C(0xB3F4E093DB73A093), UINT64_C(0xF3E2F893DEC3F126), UINT64_C(0xA54394FE1EEDB8FE),
	UINT64_C(0xDFF9772470297EBD), UINT64_C(0x97C560BA6B0919A5), UINT64_C(0xCDB02555653131B6),
	UINT64_C(0x8B61313BBABCE2C6), UINT64_C(0xBCE5086492111AEA), UINT64_C(0x8000000000000000),
	UINT64_C(0xAD78EBC5AC620000), UINT64_C(0xEB194F8E1AE525FD), UINT64_C(0x9F4F2726179A2245),
	UINT64_C(0xD7E77A8F87DAF7FB), UINT64_C(0x924D692CA61BE758), UINT64_C(0xC646D63501A1511D),
	UINT64_C(0x865B86925B9BC5C2), UINT64_C(0xB616A12B7FE617AA), UINT64_C(0xF6C69A72A3989F5B),
	UINT64_C(0xA738C6BEBB12D16C), UINT64_C(0xE2A0B5DC971F303A), UINT64_C(0x9991A6F3D6BF1765),
	UINT64_C(0xD01FEF10A657842C), UINT64_C(0x8D07E33455637EB2), UINT64_C(0xBF21E44003ACDD2C),
};

/* digits / 10^scale, with a sign. */
typedef struct Spelled
{
	uint64_t digits;
	int scale;
	bool negative;
} Spelled;

/* One to eight characters as the values of digits, behind as many zeros as fill the word. */
static ALWAYS_INLINE uint64_t
number_load_digits(const char *text, uint32_t length)
{
	return (load_word(text) ^ EACH_BYTE('0')) << (-(length * 8) & 63);
}

/* Nonzero if any byte is above 9; the lowest bit set is in the first such byte. */
static ALWAYS_INLINE uint64_t
number_non_digits(uint64_t word)
{
	return (word | (word + EACH_BYTE(0x76))) & EACH_BYTE(0x80);
}

/* Joins digits into pairs, pairs into fours, and fours into the whole. */
static ALWAYS_INLINE uint64_t
number_join_digits(uint64_t word)
{
	word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
	word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
	return (word * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* Appends digits to a number.  The caller sees to it that there are at most 19 in all. */
static ALWAYS_INLINE bool
number_append_digits(const char *text, uint32_t length, uint64_t *number)
{
	uint64_t wrong = 0;

	while (length > 0)
	{
		uint32_t part = length < 8 ? length : 8;
		uint64_t word = number_load_digits(text, part);

		wrong |= number_non_digits(word);
		*number = *number * number_powers_of_ten[part] + number_join_digits(word);
		text += part;
		length -= part;
	}
	return wrong == 0;
}

/* "+" and "-" are two apart. */
static ALWAYS_INLINE void
number_skip_sign(const char **text, uint32_t *length)
{
	uint32_t has_sign = ((uint8_t) (**text - '+') & ~2) == 0;

	*text += has_sign;
	*length -= has_sign;
}

/* [+-]?[0-9]{1,19}, if it is within the range of a bigint */
static ALWAYS_INLINE bool
number_parse_integer(const char *text, uint32_t length, int64_t *result)
{
	uint64_t negative = *text == '-';
	uint64_t number = 0;

	number_skip_sign(&text, &length);
	if (LIKELY(length - 1 < 8))
	{
		uint64_t word = number_load_digits(text, length);

		if (UNLIKELY(number_non_digits(word)))
			return false;
		number = number_join_digits(word);
	}
	else if (length - 1 >= 19 || !number_append_digits(text, length, &number) || number > INT64_MAX)
		return false;
	*result = (int64_t) ((number ^ -negative) + negative);
	return true;
}

/* The same as number_load_digits, but for none to eight. */
static ALWAYS_INLINE uint64_t
number_load_any_digits(const char *text, uint32_t length)
{
	return number_load_digits(text, length) & -(uint64_t) (length != 0);
}

/* 9 to 25 characters with a point among the first eight.  No branch depends on how many. */
static ALWAYS_INLINE bool
number_parse_fraction(const char *text, uint32_t length, uint64_t points, Spelled *result)
{
	uint32_t rest = length - 9;
	uint32_t middle = rest < 8 ? rest : 8;
	uint64_t before = (points ^ (points - 1)) >> 8;
	uint64_t first =
		((load_word(text) & before) | (load_word(text + 1) & ~before)) ^ EACH_BYTE('0');
	uint64_t second = number_load_any_digits(text + 9, middle);
	uint64_t third = number_load_any_digits(text + 17, rest - middle);
	uint64_t head = number_join_digits(first);

	result->digits = head * number_powers_of_ten[rest] +
					 number_join_digits(second) * number_powers_of_ten[rest - middle] +
					 number_join_digits(third);
	result->scale = (int) length - 1 - __builtin_ctzll(points) / 8;
	return (number_non_digits(first) | number_non_digits(second) | number_non_digits(third)) == 0 &&
		   head < number_powers_of_ten[19 - rest];
}

static inline bool
number_parse_long_spelled(const char *text, uint32_t length, Spelled *result)
{
	uint32_t whole = 0;

	for (uint32_t run = 8; run == 8 && whole < length; whole += run)
	{
		uint64_t others = number_non_digits(load_word(text + whole) ^ EACH_BYTE('0'));

		run = others ? (uint32_t) __builtin_ctzll(others) / 8 : 8;
	}
	whole = whole < length ? whole : length;

	uint32_t fraction = whole < length ? length - whole - 1 : 0;

	result->digits = 0;
	result->scale = (int) fraction;
	return (whole == length || text[whole] == '.') && whole + fraction - (*text == '0') <= 19 &&
		   number_append_digits(text, whole, &result->digits) &&
		   number_append_digits(text + whole + 1, fraction, &result->digits);
}

/* [+-]?[0-9]*\.?[0-9]*, with one to 19 digits after the leading zeros, and a scale of up to 24 */
static ALWAYS_INLINE bool
number_parse_digits(const char *text, uint32_t length, Spelled *result)
{
	result->negative = *text == '-';
	number_skip_sign(&text, &length);
	if (UNLIKELY(length - 1 >= 8))
	{
		uint64_t points = equal_bytes(load_word(text), '.');

		if (length - 1 < 25 && points != 0)
			return number_parse_fraction(text, length, points, result);
		return length - 1 < 21 && number_parse_long_spelled(text, length, result);
	}

	/* Take the first byte that is no digit for the point, and move the digits before it up. */
	uint64_t word = number_load_digits(text, length);
	uint64_t others = number_non_digits(word);
	uint64_t point = others >> 7;
	uint64_t before = point - (point != 0);

	word ^= point * ('.' ^ '0');
	if (UNLIKELY((word & point * 0xFF) | (others & (others - 1))) ||
		UNLIKELY(length == 1 && others))
		return false;
	result->digits = number_join_digits(word + (word & before) * 0xFF);
	result->scale = (int) ((point * UINT64_C(0x0706050403020100)) >> 56);
	return true;
}

/* The same with a scale of up to 19. */
static ALWAYS_INLINE bool
number_parse_spelled(const char *text, uint32_t length, Spelled *result)
{
	return number_parse_digits(text, length, result) && result->scale <= 19;
}

/* The greatest power of two in a power of ten. */
static ALWAYS_INLINE int
number_binary_exponent(int power)
{
	return (power * 217706) >> 16;
}

/*
 * digits * 10^power, for digits above zero, from the first 64 bits of each factor.  What is cut off
 * comes to less than three in the last place, so the result is right if that much more would round
 * alike.  False if not, which is seldom, or if it is not a normal double.
 */
static ALWAYS_INLINE bool
number_multiply_roughly(uint64_t digits, int power, double *result)
{
	uint32_t place = (uint32_t) (power - NUMBER_LEAST_POWER);

	if (UNLIKELY(place >= 20 * sizeof(number_far_powers) / sizeof(uint64_t)))
		return false;

	int near = (int) (place % 20);
	int shift = __builtin_clzll(digits);
	uint64_t factor = number_powers_of_ten[near] << (63 - number_binary_exponent(near));
	uint64_t product = (UnsignedWide) (digits << shift) * factor >> 64;
	int64_t half = (int64_t) ((UnsignedWide) product * number_far_powers[place / 20] >> 65);
	int64_t exponent =
		number_binary_exponent(near) + number_binary_exponent(power - near) + 3 - shift;
	double rounded = (double) half;
	uint64_t bits;

	memcpy(&bits, &rounded, sizeof(bits));
	if (UNLIKELY(half > INT64_MAX - 2 || rounded != (double) (half + 2) ||
				 (uint64_t) ((int64_t) (bits >> 52) + exponent - 2) >= 2045))
		return false;
	bits += (uint64_t) exponent << 52;
	memcpy(result, &bits, sizeof(bits));
	return true;
}

/* digits / 10^scale for a scale of 0 to 27, correctly rounded. */
static inline double
number_divide_exactly(uint64_t digits, int scale)
{
	uint64_t fives = 1;

	for (int left = scale; left > 0; left -= 19)
		fives *= number_powers_of_ten[left < 19 ? left : 19] >> (left < 19 ? left : 19);

	int digits_shift = __builtin_clzll(digits);
	int fives_shift = __builtin_clzll(fives);
	UnsignedWide dividend = (UnsignedWide) (digits << digits_shift) << 62;
	uint64_t divisor = fives << fives_shift;
	uint64_t quotient = (uint64_t) (dividend / divisor);
	uint64_t power_bits = (uint64_t) (1023 + fives_shift - digits_shift - 62 - scale) << 52;
	double power;

	/*
	 * The quotient has nine bits to spare; a remainder shows in the last, and breaks a false tie.
	 */
	quotient |= (UnsignedWide) quotient * divisor != dividend;
	memcpy(&power, &power_bits, sizeof(power));
	return (double) (int64_t) quotient * power;
}

/* One operation on two exact doubles is correctly rounded. */
static inline bool
number_scale_exactly(uint64_t digits, int scale, double *result)
{
	bool exact = digits <= UINT64_C(1) << 53;

	if (exact && scale >= 0 && scale <= 22)
		*result = (double) (int64_t) digits / number_double_powers[scale];
	else if (exact && scale < 0 && scale >= -22)
		*result = (double) (int64_t) digits * number_double_powers[-scale];
	else if (digits != 0 && scale >= 0 && scale <= 27)
		*result = number_divide_exactly(digits, scale);
	else
		return false;
	return true;
}

/* The first test stops well short of 2^53, so that a column of full doubles always fails it. */
static ALWAYS_INLINE bool
number_spelled_to_double(Spelled spelled, double *result)
{
	static const double signs[2] = {1.0, -1.0};
	double magnitude;

	if (spelled.digits < UINT64_C(1) << 44 && (unsigned) spelled.scale <= 22)
		magnitude = (double) (int64_t) spelled.digits / number_double_powers[spelled.scale];
	else if (UNLIKELY(spelled.digits == 0 ||
					  !number_multiply_roughly(spelled.digits, -spelled.scale, &magnitude)) &&
			 !number_scale_exactly(spelled.digits, spelled.scale, &magnitude))
		return false;
	*result = magnitude * signs[spelled.negative];
	return true;
}

/* Those digits, and perhaps [eE][+-]?[0-9]+ in at most eight characters */
static ALWAYS_INLINE bool
number_parse_scientific(const char *text, uint32_t length, Spelled *result)
{
	uint32_t tail = length < 8 ? length : 8;
	uint64_t marks =
		equal_bytes(load_word(text + length - tail) | EACH_BYTE(0x20), 'e') & first_bytes(tail);
	int64_t exponent = 0;

	if (marks != 0)
	{
		uint32_t after = tail - 1 - __builtin_ctzll(marks) / 8;

		if (!number_parse_integer(text + length - after, after, &exponent))
			return false;
		length -= after + 1;
	}
	if (!number_parse_digits(text, length, result))
		return false;
	result->scale -= (int) exponent;
	return true;
}

static ALWAYS_INLINE bool
number_parse_double(const char *text, uint32_t length, double *result)
{
	Spelled spelled;

	return number_parse_scientific(text, length, &spelled) &&
		   number_spelled_to_double(spelled, result);
}

/* The nearest float, held in a double.  Rounding twice is right unless the first gives a tie. */
static ALWAYS_INLINE bool
number_spelled_to_float(Spelled spelled, double *result)
{
	double wide;
	uint64_t bits;

	if (!number_spelled_to_double(spelled, &wide))
		return false;
	memcpy(&bits, &wide, sizeof(bits));
	if (UNLIKELY((bits & 0x1FFFFFFF) == 0x10000000 || __builtin_fabs(wide) > 3e38 ||
				 (__builtin_fabs(wide) < 2e-38 && wide != 0)))
		return false;
	*result = (float) wide;
	return true;
}

static ALWAYS_INLINE bool
number_parse_float(const char *text, uint32_t length, double *result)
{
	Spelled spelled;

	return number_parse_scientific(text, length, &spelled) &&
		   number_spelled_to_float(spelled, result);
}

/* t, f, 1, 0, and true and false in any case */
static ALWAYS_INLINE bool
number_parse_boolean(const char *text, uint32_t length, int64_t *result)
{
	uint64_t word = load_word(text) & first_bytes(length);
	uint64_t lower = word | (EACH_BYTE(0x20) & first_bytes(length));
	uint64_t digit = word | (uint64_t) (length ^ 1) << 8;

	/* Whether it is true can't be predicted, so no branch may depend on it. */
	int is_true = (lower == 't') + (digit == '1') + (lower == UINT64_C(0x65757274));
	int is_false = (lower == 'f') + (digit == '0') + (lower == UINT64_C(0x65736C6166));

	*result = is_true;
	return is_true + is_false != 0;
}

#endif
