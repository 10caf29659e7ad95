/* SPDX-License-Identifier: BSD-2-Clause */
/* A seed that is small enough to fuzz, with the scopes, references and frames of C++. */
namespace shop
{
namespace
{
struct Cart {
	int items;

	virtual ~Cart() = default;

	template <class T> int add(const T &k, double rate)
	{
		return [&] { return items += k * rate; }();
	}
};
} // namespace

int checkout()
{
	return Cart().add(1, 0.5);
}
} // namespace shop
