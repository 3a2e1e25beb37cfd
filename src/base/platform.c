#define _DEFAULT_SOURCE /* for madvise() */
#include "base/platform.h"

#include "config.h"

#include <libintl.h>
#include <locale.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 << 20)
#define HEAP_ROOM (6 * HUGE_PAGE_BYTES) /* most of what it takes to analyze a full local store */

/* The libraries' destructors fault in code of their own, which would come on top of the peak. */
static void release_heap(void)
{
    malloc_trim(0);
}

/* A fault for every 4 KB would take a sixth of the time of that analysis. madvise() outlasts the block. */
void spu_platform_use_huge_pages(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 * HEAP_ROOM);
    mallopt(M_TRIM_THRESHOLD, 4 * HEAP_ROOM);
    gpointer room = g_aligned_alloc(1, HEAP_ROOM, HUGE_PAGE_BYTES);
    madvise(room, HEAP_ROOM, MADV_HUGEPAGE);
    g_aligned_free(room);
    atexit(release_heap);
}
#else
void spu_platform_use_huge_pages(void)
{
}
#endif

#ifdef G_OS_WIN32
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

#define LONGEST_PATH 32768

static UINT console_code_page;

/* The code page belongs to the console, which outlives the program. */
static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(console_code_page);
}

static void prepare_streams(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

/* The package runs wherever it is unpacked, and bindtextdomain() takes only names that the code page can spell. */
static void bind_translations(const char *folder)
{
    g_autofree char *home = g_win32_get_package_installation_directory_of_module(NULL);
    g_autofree char *installed = g_build_filename(home, "share", "locale", NULL);
    g_autofree wchar_t *wide = g_utf8_to_utf16(folder ? folder : installed, -1, NULL, NULL, NULL);
    wbindtextdomain(GETTEXT_PACKAGE, wide);
}

char *spu_platform_find_program(const char *argv0)
{
    g_autofree wchar_t *wide = g_new0(wchar_t, LONGEST_PATH);
    return GetModuleFileNameW(NULL, wide, LONGEST_PATH) ? g_utf16_to_utf8(wide, -1, NULL, NULL, NULL) : NULL;
}
#else
static void prepare_streams(void)
{
}

static void bind_translations(const char *folder)
{
    bindtextdomain(GETTEXT_PACKAGE, folder ? folder : SPU_LOCALE_DIR);
}

char *spu_platform_find_program(const char *argv0)
{
    return g_find_program_in_path(argv0);
}
#endif

void spu_platform_init(void)
{
    setlocale(LC_ALL, "");
    prepare_streams();
#ifdef G_OS_WIN32
    /* Diagrams are painted by cairo anyway, and GTK then depends on no OpenGL driver. */
    g_setenv("GSK_RENDERER", "cairo", FALSE);
#endif
}

void spu_platform_use_translations(const char *folder)
{
    bind_translations(folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
