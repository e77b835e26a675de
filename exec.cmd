@rem "npm start" uses exec so that signals reach the server. On Windows, cmd.exe has no exec and finds this file.
@%*
