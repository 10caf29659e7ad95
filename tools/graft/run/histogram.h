/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the maps that --hist names as histograms. */
#pragma once

#include "run/elements.h"

/* Checks --hist before loading. */
int check_histograms(const struct run *run);

/* Prints the map as a histogram and returns true, if --hist names it. */
bool print_if_histogram(const struct run *run, const struct declared_map *declared,
			const element_list *elements);
