/* SPDX-License-Identifier: BSD-2-Clause */
/* Demangling, its limits, and the patterns that names are matched with. */
#include "symbols/names/pattern.h"

#include "base/compiler.h"
#include "harness/test.h"

static struct demangler demangler;

/* "NAME|PARAMETERS", or "" */
static const char *demangled(const char *symbol)
{
	struct source_name name;
	int found = demangle(&demangler, symbol, strlen(symbol), &name);

	ck_assert_int_ge(found, 0);
	return found ? formatted("%.*s|%s", (int)name.length, name.text, name.text + name.length)
		     : "";
}

TEST(test_a_cpp_name_is_told_from_its_result_and_parameters)
{
	static const char *const cases[][2] = {
		{ "_ZNK4shop4Cart3addElb", "shop::Cart::add|(long, bool) const" },
		{ "_ZN4shop5twiceIiEET_S1_", "shop::twice<int>|(int)" },
		{ "_ZN4shop4CartD2Ev", "shop::Cart::~Cart|()" },
		{ "_ZN4shop4CartclEi", "shop::Cart::operator()|(int)" },
		{ "_ZN4shop4CartcvPKcEv", "shop::Cart::operator char const*|()" },
		{ "_ZltIiEbT_1A", "operator< <int>|(int, A)" },
		{ "_Znam", "operator new[]|(unsigned long)" },
		{ "_Z4nameB5cxx11v", "name|()" },
		{ "_ZN12_GLOBAL__N_14hideEv", "(anonymous namespace)::hide|()" },
		{ "_ZZ4workiENKUlvE_clEv", "work(int)::{lambda()#1}::operator()|() const" },
		{ "_Z4pickIiEPFvcET_", "pick<int>|(int)" },
		{ "_ZThn8_N1A1fEv", "non-virtual thunk to A::f|()" },
		{ "_Zebra", "" },
		{ "main", "" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		assert_text(demangled(cases[i][0]), cases[i][1]);
}

TEST(test_both_kinds_of_rust_symbol_give_the_same_path)
{
	assert_text(demangled("_ZN1t3net4open17h0123456789abcdefE"), "t::net::open|");
	assert_text(demangled("_RNvNtCs1a_1t3net4open"), "t::net::open|");
	assert_text(demangled("_ZN33_$LT$t..Cart$u20$as$u20$t..Ok$GT$2go17h0123456789abcdefE"),
		    "<t::Cart as t::Ok>::go|");
	assert_text(demangled("_RNvXC1tNtB2_4CartNtB2_2Ok2go"), "<t::Cart as t::Ok>::go|");
	assert_text(demangled("_RINvC1t4sameRShEB2_"), "t::same|");
	assert_text(demangled("_RNCNvMC1tINtB4_3BoxTlAhj4_EE3get0"),
		    "t::Box<(i32, [u8; 4])>::get::{{closure}}|");
}

TEST(test_rust_s_generic_arguments_are_spelt_as_in_the_source)
{
	static const char *const cases[][2] = {
		{ "TlE", "(i32,)" },
		{ "Kb0_Kb1_", "false, true" },
		{ "Kc61_Kc3c_", "'a', '\\u{3c}'" },
		{ "Kln2a_", "-42" },
		{ "Ko10000000000000000_", "0x10000000000000000" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_text(demangled(formatted("_RNvMC1tINtB2_3Box%sE3get", cases[i][0])),
			    formatted("t::Box<%s>::get|", cases[i][1]));
}

/* A chain of iterator adapters nests one type for each. */
TEST(test_a_rust_type_may_nest_deeply)
{
	const char *symbol = "l", *name = "i32";

	for (int i = 0; i < 60; i++) {
		symbol = formatted("INtC1t3Map%sE", symbol);
		name = formatted("t::Map<%s>", name);
	}
	assert_text(demangled(formatted("_RNvMC1t%s4next", symbol)), formatted("%s::next|", name));
}

TEST(test_a_rust_word_s_length_does_not_run_on_into_the_hash)
{
	assert_text(demangled("_ZN1t917h0123456789abcdefE"), "");
}

/* Each parameter is a pair of the one before it. */
static const char *doubling(int times)
{
	const char *symbol = "_Z1f1AIiiE";

	for (int i = 0; i < times; i++) {
		char part = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i];

		symbol = formatted("%sS_IS%c_S%c_E", symbol, part, part);
	}
	return symbol;
}

TEST(test_a_symbol_that_stands_for_gigabytes_is_given_up)
{
	int descriptors = open_descriptors();

	assert_contains(demangled(doubling(9)), "f|(A<int, int>, A<A<int, int>, A<int, int> >, ");
	for (int i = 0; i < 1000; i++)
		assert_text(demangled(doubling(36)), "");
	ck_assert_uint_eq(demangler.runaways, 8);
	assert_text(demangled("_Z1fv"), "f|()");
	assert_text(demangled("_RNvB_1f"), "");
	assert_descriptors(descriptors);
}

static bool matches(const char *text, const char *name, const char *parameters)
{
	struct name_pattern pattern;

	name_pattern_init(&pattern, text);
	return name_matches(&pattern, formatted("%s%s", name, parameters), strlen(name));
}

TEST(test_a_pattern_may_leave_out_scopes_arguments_and_spaces)
{
	ck_assert(matches("Cart::add", "shop::Cart::add", "(int)"));
	ck_assert(!matches("art::add", "shop::Cart::add", "(int)"));
	ck_assert(!matches("shop::add", "shop::Cart::add", "(int)"));
	ck_assert(!matches("::add", "shop::add", "(int)"));
	ck_assert(!matches("Cart>::add", "Box<shop::Cart>::add", "(int)"));
	ck_assert(matches("Box::map", "Box<a::B<int> >::map<long>", "()"));
	ck_assert(matches("Box<a::B<int>>::map", "Box<a::B<int> >::map<long>", "()"));
	ck_assert(!matches("Box<long>::map", "Box<int>::map", "()"));
	ck_assert(matches("shop::hide", "shop::(anonymous namespace)::hide", "()"));
	ck_assert(matches("std::list::sort", "std::__cxx11::list<int>::sort", "()"));
	ck_assert(matches("main.(*Box).Get", "main.(*Box[go.shape.int]).Get", ""));
	ck_assert(matches("Cart::fmt", "<t::Cart as core::fmt::Display>::fmt", ""));
	ck_assert(!matches("A::operator", "A::operator()", "()"));
	ck_assert(!matches("A::operator<", "A::operator<<", "(int)"));
	ck_assert(matches("operator<", "operator< <int>", "(int, A)"));
}

TEST(test_parameters_choose_an_overload)
{
	ck_assert(matches("add(long,bool)", "add", "(long, bool) const"));
	ck_assert(!matches("add(long)", "add", "(long, bool)"));
	ck_assert(!matches("add(long)", "add", "(long long)"));
	ck_assert(!matches("add(int) const", "add", "(int)"));
	ck_assert(!matches("a*int*", "add", "(int)"));
}

TEST(test_a_star_of_the_language_is_no_wildcard)
{
	ck_assert(!matches("main.(*T).Bump", "main.(*BigT).Bump", ""));
	ck_assert(matches("main.(**T).*", "main.(*BigT).Bump", ""));
	ck_assert(!matches("f<char*>", "f<char16_t>", "()"));
	ck_assert(matches("f<*>", "f<char16_t>", "()"));
	ck_assert(!matches("A::operator*", "A::operator*=", "(int)"));
	ck_assert(!name_is_glob("net/http.(*Server).Serve"));
	ck_assert(name_is_glob("shop::*"));
}
