#include "base/file.h"
#include "render/run/summary.h"
#include "report/run/report-private.h"

bool spu_run_report_write(const SpuRun *run, SpuFormat format, const char *path, SpuMessages *messages)
{
    if (spu_format_is_picture(format)) {
        g_autoptr(SpuPicture) picture = spu_picture_of_run(run);
        return spu_picture_write(picture, spu_format_picture(format), SPU_THEME_LIGHT, path, messages);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (format == SPU_FORMAT_JSON)
        spu_run_report_json(run, out);
    else if (format == SPU_FORMAT_CSV)
        spu_run_report_csv(run, out);
    else
        spu_run_report_text(run, out);
    return spu_file_write(path, out->str, out->len, messages);
}
