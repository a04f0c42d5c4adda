/*
 * spill.c
 *		Temporary files.
 */
#include "aggregate/spill.h"

#include <fcntl.h>

#include "commands/tablespace.h"
#include "utils/memutils.h"
#include "utils/wait_event.h"

File
spill_open(SharedFileSet *files, const char *name, bool creates)
{
	File file;

	if (files == NULL)
	{
		PrepareTempTablespaces();
		file = OpenTemporaryFile(false);
	}
	else
		file = creates ? FileSetCreate(&files->fs, name) : FileSetOpen(&files->fs, name, O_RDONLY);
	if (file <= 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not open temporary file: %m"));
	return file;
}

void
spill_write(File file, char *data, size_t size, int64 offset)
{
	for (size_t done = 0; done < size;)
	{
		errno = 0;

		ssize_t written = FileWrite(file, data + done, (int) Min(size - done, MaxAllocSize),
									offset + (int64) done, WAIT_EVENT_BUFFILE_WRITE);

		if (written <= 0)
		{
			errno = errno == 0 ? ENOSPC : errno;
			ereport(ERROR, errcode_for_file_access(),
					errmsg("could not write to temporary file \"%s\": %m", FilePathName(file)),
					errhint("Free some space, or set temp_tablespaces."));
		}
		done += written;
	}
}

void
spill_read(File file, char *data, size_t size, int64 offset)
{
	for (size_t done = 0; done < size;)
	{
		ssize_t got = FileRead(file, data + done, (int) Min(size - done, MaxAllocSize),
							   offset + (int64) done, WAIT_EVENT_BUFFILE_READ);

		if (got <= 0)
		{
			errno = got == 0 ? EIO : errno;
			ereport(ERROR, errcode_for_file_access(),
					errmsg("could not read temporary file \"%s\": %m", FilePathName(file)));
		}
		done += got;
	}
}
