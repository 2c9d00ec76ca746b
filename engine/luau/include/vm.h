// The part of portable.h that changes Luau's virtual machine. It reads Luau's own headers first, and then replaces some
// of their macros and overloads some of their functions. It suits one version of Luau. The tests in
// portable.rs, determinism.rs and sandbox.rs show whether it still works with another.
#pragma once

#include "luaconf.h"

// Under Microsoft's compiler these would allow fused multiply-adds in `%`.
#undef LUAU_FASTMATH_BEGIN
#undef LUAU_FASTMATH_END
#define LUAU_FASTMATH_BEGIN
#define LUAU_FASTMATH_END

// These paths start from the folder of lua.h.
#include "../src/lgc.h"
#include "../src/lnumutils.h"
#include "../src/ltable.h"

extern "C" uint32_t gloaming_next_key_number();

// Processors differ in what they make of a number that does not fit an integer.

inline int nearest_int(double number) {
    if (LUAU_LIKELY(fabs(number) <= INT_MAX))
        return int(number);
    return number > 0 ? INT_MAX : number < 0 ? INT_MIN : 0;
}

inline unsigned low_bits(double number) {
    return LUAU_LIKELY(fabs(number) < 0x1p63) ? unsigned(int64_t(number)) : 0;
}

#undef luai_num2int
#undef luai_num2unsigned
#define luai_num2int(result, number) ((result) = nearest_int(number))
#define luai_num2unsigned(result, number) ((result) = low_bits(number))

// A table, a function or a coroutine is shown as the name of its type, without its address.

inline int print_without_address(char* out, size_t size, const char* format, va_list values) {
    bool has_address = strcmp(format, "%s: 0x%016llx") == 0 || strcmp(format, "%s: %p") == 0;
    return vsnprintf(out, size, has_address ? "%s" : format, values);
}

#undef vsnprintf
#define vsnprintf print_without_address

// Luau hashes such a key by its address, which would then decide the order of the table. Here it is given a number the
// first time that it is hashed, and keeps it in bytes that have no other use: its memory category, which is zero until
// then, and for a table the flag that matters only to an environment.
inline uint32_t key_number(GCObject* key) {
    bool is_table = key->gch.tt == LUA_TTABLE;
    if (key->gch.memcat == 0) {
        uint32_t number = gloaming_next_key_number();
        key->gch.memcat = uint8_t(1 + number % 255);
        if (is_table)
            key->h.safeenv = uint8_t(number / 255);
    }
    return key->gch.memcat + (is_table ? 255 * key->h.safeenv : 0);
}

// Some closures are shared, so a number given to one would outlast a keyframe. A closure goes by its line, and by the
// numbers, strings and tables that it has captured for good.
inline uint32_t closure_number(Closure* closure) {
    if (closure->isC)
        return 0;
    uint32_t number = closure->l.p->linedefined;
    for (int index = 0; index < closure->nupvalues; index++) {
        const TValue* captured = &closure->l.uprefs[index];
        number *= 31;
        if (ttisnumber(captured))
            number += low_bits(nvalue(captured));
        else if (ttisstring(captured))
            number += tsvalue(captured)->hash;
        else if (ttistable(captured))
            number += key_number(gcvalue(captured));
    }
    return number;
}

// This is a closer match than Luau's own overload, which takes any pointer and is left with light userdata.
inline LuaNode* hashpointer(const LuaTable* table, GCObject* key) {
    uint32_t number = key->gch.tt == LUA_TFUNCTION ? closure_number(&key->cl) : key_number(key);
    uint32_t scattered = number * 0x9e3779b1u;
    return gnode(table, lmod(scattered ^ (scattered >> 16), sizenode(table)));
}

// Luau times its collections by the clock and by memory, so a script must not be able to tell that one has happened.
// It could in two ways. A weak table would lose entries. And the collector would forget the key of a cleared entry,
// which if it were set again might land in another place. So no table is weak, and such a key is kept.

// The state that is being collected. The collector asks for a table's mode just before it goes through the table.
static thread_local global_State* collected_state;

static inline const TValue* metamethod_except_mode(global_State* state, LuaTable* metatable, TMS event) {
    if (event != TM_MODE)
        return gfasttm(state, metatable, event);
    collected_state = state;
    return nullptr;
}

static inline void keep_key(TKey* key) {
    if (iswhite(key->value.gc))
        luaC_barrierf(collected_state->mainthread, nullptr, key->value.gc);
}

#undef gfasttm
#define gfasttm(state, metatable, event) metamethod_except_mode(state, metatable, event)

// Luau uses this macro only to forget such a key.
#undef setttype
#define setttype(key, forgotten) keep_key(key)

// The interrupt hears that memory has run out before `pcall` can hide it. This is a closer match than Luau's own
// overload, which takes an int.
[[noreturn]] inline void luaD_throw(lua_State* thread, lua_Status status) {
    const int OUT_OF_MEMORY = -2; // as in ../src/lib.rs
    if (status == LUA_ERRMEM && thread->global->cb.interrupt)
        thread->global->cb.interrupt(thread, OUT_OF_MEMORY);
    luaD_throw(thread, int(status));
}
