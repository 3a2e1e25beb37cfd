/* Reading these is more than half of the time that MinGW takes for a file of the window. */
#include <adwaita.h>
#include <gtksourceview/gtksource.h>
