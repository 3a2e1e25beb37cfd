"""Seeded programs for the benchmark, each with a twin of the same kinds of instruction for llvm-mca."""

import random
from typing import NamedTuple


class Twins(NamedTuple):
    spu: str
    arm: str


LOAD = Twins("lqd ${t},32($2)", "ldr q{t},[x2,32]")
STORE = Twins("stqd ${t},48($2)", "str q{t},[x2,48]")
SHUFFLE = Twins("shufb ${t},${a},${b},${b}", "tbl v{t}.16b,{{v{a}.16b}},v{b}.16b")
ADD = Twins("ah ${t},${a},${b}", "add v{t}.8h,v{a}.8h,v{b}.8h")
LOGIC = Twins("xor ${t},${a},${b}", "eor v{t}.16b,v{a}.16b,v{b}.16b")
# Its operands stay ordinary numbers, as those of real kernels do.
MULTIPLY_ADD = Twins("fma ${t},$29,$29,$29", "fmla v{t}.4s,v29.4s,v29.4s")

INTEGER = (LOAD, STORE, SHUFFLE, ADD, LOGIC)
FLOAT = (LOAD, STORE, SHUFFLE, MULTIPLY_ADD)


def random_loops(kinds: tuple[Twins, ...], loops: int, length: int, passes: int = 1) -> Twins:
    """Hinted loops of `length` instructions. A single loop runs `passes` times."""
    chance = random.Random(8)
    spu = ["_start: ila $2,0x3f000", "ilhu $29,0x3fc1", f"ilhu $30,{passes}@h", f"iohl $30,{passes}@l"]
    arm = []
    for loop in range(loops):
        spu += [f"hbrr close{loop},top{loop}", f"top{loop}: ai $30,$30,-1"]
        arm += [f"top{loop}: sub x3,x3,1"]
        for kind in chance.choices(kinds, k=length - 2):
            registers = {name: chance.randint(3, 28) for name in "tab"}
            spu.append(kind.spu.format(**registers))
            arm.append(kind.arm.format(**registers))
        spu.append(f"close{loop}: brnz $30,top{loop}")
        arm.append(f"cbnz x3,top{loop}")
    spu.append("stop 0x2000")
    return Twins(*("".join(f"\t{line}\n" for line in lines) for lines in (spu, arm)))


def kernel(length: int) -> str:
    """A streaming loop as it is first written: each quadword is loaded, worked on and stored before the next."""
    chance = random.Random(length)
    work = ("ah ${0},${0},$6", "xor ${0},${0},$7", "shufb ${0},${0},$6,$7", "shlhi ${0},${0},1", "rotqbyi ${0},${0},2",
            "fma ${0},${0},$6,$7")
    overhead, quadwords = 4, length // 10
    body = []
    for index in range(quadwords):
        register = 10 + index
        steps = (length - overhead + index) // quadwords - 2
        body.append(f"lqd ${register},{16 * index}($4)")
        body += [step.format(register) for step in chance.choices(work, k=steps)]
        body.append(f"stqd ${register},{16 * index}($3)")
    body += [f"ai $3,$3,{16 * quadwords}", f"ai $4,$4,{16 * quadwords}", "ai $5,$5,-1", "close: brnz $5,top"]
    assert len(body) == length
    return "".join(f"\t{line}\n" for line in ["kernel: hbrr close,top", "lnop", "top:", *body, "bi $lr"])


def full_store(size: int = 220_000) -> str:
    """Functions of three blocks of arithmetic and a streaming loop, until there are `size` bytes of them."""
    chance = random.Random(size)
    work = ("a ${0},${0},$6", "xor ${0},${0},$7", "rotqbyi ${0},${0},2", "mpyu ${0},${0},$6", "shli ${0},${0},1")
    lines: list[str] = []
    while 4 * len(lines) < size:
        name = f"f{len(lines)}"
        lines += [f".global {name}; {name}: ai $8,$8,1"]
        for block in range(3):
            for register in range(10, 16):
                lines += [f"lqd ${register},{16 * register}($4)"]
                lines += [step.format(register) for step in chance.choices(work, k=chance.randint(3, 9))]
            lines += [f"brz ${10 + block},.L{name}_{block}", f"stqd $15,{16 * block}($9)", f".L{name}_{block}: nop"]
        body = kernel(chance.choice((14, 24, 34))).replace("kernel:", "").replace("top", f".L{name}_top")
        lines += body.replace("close", f".L{name}_close").splitlines()
    return "".join(f"{line}\n" for line in lines)


def c_file(functions: int) -> str:
    """Image filters of ten lines each, with intrinsics."""
    return "#include <spu_intrinsics.h>" + "".join(f"""
void filter{index}(vec_ushort8 *restrict out, const vec_ushort8 *restrict in, int count)
{{
    for (int i = 0; i < count; i++) {{
        vec_ushort8 sum = spu_add(in[i], spu_rlqwbyte(in[i + 1], 2));
        vec_ushort8 scaled = spu_add(spu_rlmask(sum, -{index + 1}), 5);
        vec_ushort8 limit = spu_splats((unsigned short){200 + index});
        out[i] = spu_sel(scaled, limit, spu_cmpgt(scaled, limit));
    }}
}}
""" for index in range(functions))
