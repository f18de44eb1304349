unused-ignore: 删除这条注释。
