#include "app/application.h"
#include "app/support/settings.h"
#include "base/platform.h"

#include <glib/gi18n-lib.h>

int main(int argc, char **argv)
{
    spu_platform_init();
    if (!spu_settings_init(argc > 0 ? argv[0] : "spuvis")) {
        g_printerr("spuvis: error: %s\n", _("the settings schema is missing; install the program again"));
        return EXIT_FAILURE;
    }
    g_autoptr(GApplication) application = spu_application_new();
    int status = g_application_run(application, argc, argv);
    g_settings_sync();
    return status;
}
