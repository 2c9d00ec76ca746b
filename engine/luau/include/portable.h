// The compiler reads this before each of Luau's own files. It replaces all in them that depends on the C library, the
// locale or the processor. The functions named gloaming_ are in ../src.
#pragma once

// Luau's assertions check its memory categories, which vm.h puts to another use.
#undef LUAU_ENABLE_ASSERT
#ifndef NDEBUG
#define NDEBUG
#endif

// A fused multiply-add rounds once where a multiplication and an addition round twice. GCC takes a flag for this.
#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// These are the standard headers that Luau uses. They are read now, so that the macros below can't reach into them.
#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctype.h>
#include <float.h>
#include <functional>
#include <iterator>
#include <limits.h>
#include <list>
#include <math.h>
#include <memory>
#include <optional>
#include <stdarg.h>
#include <stdexcept>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

static_assert(FLT_EVAL_METHOD != 2, "x87 arithmetic rounds differently: build with -msse2 -mfpmath=sse");

extern "C" {
double gloaming_acos(double);
double gloaming_asin(double);
double gloaming_atan(double);
double gloaming_atan2(double, double);
double gloaming_cos(double);
double gloaming_cosh(double);
double gloaming_exp(double);
double gloaming_frexp(double, int*);
double gloaming_ldexp(double, int);
double gloaming_log(double);
double gloaming_log10(double);
double gloaming_log2(double);
double gloaming_pow(double, double);
double gloaming_sin(double);
double gloaming_sinh(double);
double gloaming_tan(double);
double gloaming_tanh(double);
double gloaming_strtod(const char*, char**);
unsigned long long gloaming_strtoull(const char*, char**, int);
}

// Luau writes this one as std::log2 in one place.
namespace std {
using ::gloaming_log2;
}

// Luau's other maths, such as sqrt, floor and fmod, has only one right answer.
#define acos(x) gloaming_acos(x)
#define asin(x) gloaming_asin(x)
#define atan(x) gloaming_atan(x)
#define atan2(y, x) gloaming_atan2(y, x)
#define cos(x) gloaming_cos(x)
#define cosh(x) gloaming_cosh(x)
#define exp(x) gloaming_exp(x)
#define frexp(x, exponent) gloaming_frexp(x, exponent)
#define ldexp(x, exponent) gloaming_ldexp(x, exponent)
#define log(x) gloaming_log(x)
#define log10(x) gloaming_log10(x)
#define log2(x) gloaming_log2(x)
#define pow(x, y) gloaming_pow(x, y)
#define sin(x) gloaming_sin(x)
#define sinh(x) gloaming_sinh(x)
#define tan(x) gloaming_tan(x)
#define tanh(x) gloaming_tanh(x)

#define strtod(text, end) gloaming_strtod(text, end)
#define strtoull(text, end, base) gloaming_strtoull(text, end, base)

// Only ASCII has classes and cases, whatever the locale.
namespace ascii {
inline bool is_digit(int c) { return c >= '0' && c <= '9'; }
inline bool is_lower(int c) { return c >= 'a' && c <= 'z'; }
inline bool is_upper(int c) { return c >= 'A' && c <= 'Z'; }
inline bool is_graph(int c) { return c >= '!' && c <= '~'; }
inline bool is_alpha(int c) { return is_lower(c) || is_upper(c); }
inline bool is_alnum(int c) { return is_alpha(c) || is_digit(c); }
inline bool is_punct(int c) { return is_graph(c) && !is_alnum(c); }
inline bool is_cntrl(int c) { return (c >= 0 && c < ' ') || c == 127; }
inline bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_xdigit(int c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
inline int to_lower(int c) { return is_upper(c) ? c - 'A' + 'a' : c; }
inline int to_upper(int c) { return is_lower(c) ? c - 'a' + 'A' : c; }
}

// Some C libraries have macros by these names.
#undef isalnum
#undef isalpha
#undef iscntrl
#undef isdigit
#undef isgraph
#undef islower
#undef ispunct
#undef isspace
#undef isupper
#undef isxdigit
#undef tolower
#undef toupper
#define isalnum(c) ascii::is_alnum(c)
#define isalpha(c) ascii::is_alpha(c)
#define iscntrl(c) ascii::is_cntrl(c)
#define isdigit(c) ascii::is_digit(c)
#define isgraph(c) ascii::is_graph(c)
#define islower(c) ascii::is_lower(c)
#define ispunct(c) ascii::is_punct(c)
#define isspace(c) ascii::is_space(c)
#define isupper(c) ascii::is_upper(c)
#define isxdigit(c) ascii::is_xdigit(c)
#define tolower(c) ascii::to_lower(c)
#define toupper(c) ascii::to_upper(c)

// Luau is built as several libraries. The virtual machine is the one that can see its collector and no part of the
// compiler. The system may have a lua.h of its own, so that is no sign.
#if __has_include("../src/lgc.h") && !__has_include("Luau/Ast.h") && !__has_include("Luau/BytecodeBuilder.h")
#include "vm.h"
#endif
