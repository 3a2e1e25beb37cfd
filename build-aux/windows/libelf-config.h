/* What libelf's sources expect of glibc, for MinGW. spuvis only hands it files that are in memory, so the calls that
 * reach a descriptor fail. */
#pragma once
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <sys/types.h>

#define HAVE_ERROR_H 1
#define HAVE_GCC_STRUCT 1
#define HAVE_DECL_MEMPCPY 1
#include "eu-config.h"

typedef int uid_t;
typedef int gid_t;

#define bswap_16 __builtin_bswap16
#define bswap_32 __builtin_bswap32
#define bswap_64 __builtin_bswap64
#define htobe64 __builtin_bswap64
#define be64toh __builtin_bswap64
#define __LITTLE_ENDIAN LITTLE_ENDIAN
#define __BIG_ENDIAN BIG_ENDIAN
#define __BYTE_ORDER BYTE_ORDER

#define MAP_FAILED ((void *)-1)
#define mmap(...) MAP_FAILED
#define munmap(...) (-1)
#define fcntl(...) (-1)
#define pread(...) (errno = ENOSYS, -1)
#define pwrite(...) (errno = ENOSYS, -1)

#define ARMAG "!<arch>\n"
#define SARMAG 8
#define ARFMAG "`\n"
struct ar_hdr {
    char ar_name[16], ar_date[12], ar_uid[6], ar_gid[6], ar_mode[8], ar_size[10], ar_fmag[2];
};

static inline void *memrchr(const void *bytes, int byte, size_t length)
{
    while (length--) {
        if (((const unsigned char *)bytes)[length] == (unsigned char)byte)
            return (char *)bytes + length;
    }
    return NULL;
}
