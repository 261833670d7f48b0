/* What libFuzzer calls, and what the replay of its findings calls too. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* Aborts if the bytes give other events in pieces than they give whole. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#endif
