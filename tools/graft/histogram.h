/* SPDX-License-Identifier: BSD-2-Clause */
/* Maps as histograms. */
#pragma once

#include "elements.h"

/* Prints the map as a histogram and returns true, if --hist names it. */
bool print_if_histogram(const struct run *run, const struct declared_map *declared,
			const element_list *elements);
